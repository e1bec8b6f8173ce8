import { readVariable } from "../../runtime/environment.ts";
import type { Destination } from "../../runtime/globals/router.ts";
import { matchHosts } from "../hosts.ts";
import type { Reason } from "./explain_refusal.ts";
import { isLive } from "./go_live.ts";
import { isInProcess, isRemote } from "./own_server.ts";
import {
  type Holder,
  type Member,
  type ScopeState,
  sealState,
} from "./state.ts";
import { isTelemetry } from "./telemetry.ts";

const OLLAMA_PORT = "11434";

/** What becomes of a request that may not go on. */
export type Verdict =
  | { type: "route"; members: Member[] }
  | { type: "telemetry" }
  | ({ type: "refuse"; fail(message: string): void } & Reason);

/** Decides where a request of the current async context goes. */
export function judge(to: Destination): Verdict | undefined {
  const { url } = to;
  if (isExempt(url)) return undefined;
  const tests = findTests();
  const verdicts = tests.map((members) => ask(members, to));
  if (tests.length > 0 && verdicts.every((said) => said === "ignore")) return;
  const claimers = verdicts.filter((said) => said !== "ignore").flat();
  const [first] = claimers;
  const members = tests.flat();
  // Even with nothing open, as traces are sent in batches, and at exit.
  if (
    isTelemetry(to) && !first?.holds?.(url) && !isLetThrough(url) &&
    (members.length > 0 || isRemote(url))
  ) return { type: "telemetry" };
  if (first && tests.length === 1) return { type: "route", members: claimers };
  const holders = [...new Set(members.map(({ holder }) => holder))];
  if (first) {
    return {
      type: "refuse",
      fail: failAll(holders),
      cause: `it has lost its async context, and could be for ${
        nameAll(holders, "or")
      }`,
      remedy: "Run these tests one at a time, or start the server, queue or " +
        "timer that sent it inside the test. On Deno no server keeps a context",
    };
  }
  const own = ownScope();
  if (own?.opening && !own.opening.ignores(url) && !isInProcess(url)) {
    return {
      type: "refuse",
      fail: (message) => own.refusals.push(message),
      cause: "the test's cassette has not opened yet",
      remedy: "Put await before useCassette()",
    };
  }
  if (!(isRemote(url) || isSealedOff(to)) || isLetThrough(url)) {
    return undefined;
  }
  return holders.length > 0 ? refuseUnclaimed(url, holders) : guard(url);
}

/** Whether any request to an origin could get a verdict now. */
export function watches(url: URL): boolean {
  if (isExempt(url)) return false;
  const members = findTests().flat();
  if (members.length === 0) {
    return isRemote(url) && !isLetThrough(url) && guard(url) !== undefined;
  }
  return !anyIgnores(members, url) &&
    !isInProcess(url);
}

/**
 * Whether a request calls Ollama from a sealed process. On any other local port,
 * a real model looks just like `rehearse serve` or the application's gateway.
 */
function isSealedOff({ method, url }: Destination): boolean {
  return url.port === OLLAMA_PORT && method === "POST" &&
    sealState().isSealed && !isInProcess(url);
}

function isExempt(url: URL): boolean {
  return isLive() ||
    !/^(?:https?|wss?):$/.test(url.protocol) ||
    matchHosts(readVariable("REHEARSE_IGNORE_HOSTS")?.match(/[^\s,]+/g) ?? [])(
      url,
    );
}

function lineage(scope?: ScopeState): ScopeState[] {
  return scope ? [scope, ...lineage(scope.parent)] : [];
}

/** The innermost scope of the current context that is still open. */
function ownScope(): ScopeState | undefined {
  const { contexts, scopes } = sealState();
  return lineage(contexts.getStore()?.scope).find((scope) => scopes.has(scope));
}

/**
 * The members of each test that a request may belong to. That is the test of
 * its context or, if that has none, every test that is open.
 */
function findTests(): Member[][] {
  const { scopes } = sealState();
  const membersOf = (scope?: ScopeState) =>
    lineage(scope).filter((each) => scopes.has(each))
      .flatMap(({ members }) => members);
  const own = ownScope();
  const members = membersOf(own);
  if (members.length > 0) return [members];
  const open = [...scopes].filter((scope) =>
    scope.members.length > 0 && (!own || lineage(scope).includes(own))
  );
  const outer = open.flatMap(({ parent }) => lineage(parent));
  return open.filter((scope) => !outer.includes(scope)).map(membersOf);
}

/** The members that claim a request, in the order that they are asked. */
function ask(members: Member[], to: Destination): Member[] | "ignore" {
  if (anyIgnores(members, to.url)) return "ignore";
  return members.filter((member) => member.claims(to))
    .sort((a, b) => Number(!a.leaves) - Number(!b.leaves));
}

function anyIgnores(members: Member[], url: URL): boolean {
  return members.some(({ holder, ignores = holder.ignores }) => ignores(url));
}

/** The open holders that are no test's members, and so are every test's. */
function looseHolders(): Holder[] {
  const { holders, scopes } = sealState();
  const taken = [...scopes].flatMap(({ members }) => members)
    .map(({ holder }) => holder);
  return [...holders].filter((holder) => !taken.includes(holder));
}

function isLetThrough(url: URL): boolean {
  return looseHolders().some((holder) => holder.ignores(url));
}

function refuseUnclaimed(url: URL, holders: Holder[]): Verdict {
  const others = looseHolders().filter(({ guards }) => guards);
  const answer = others.length === 0
    ? "Record it with a cassette, or give the script a step with " +
      `when: { host: "${url.host}" }`
    : `If it is for ${nameAll(others, "or")}, give the client that fetch, ` +
      "or the URL from its listen(). If not, record it with a cassette";
  return {
    type: "refuse",
    fail: failAll(holders),
    cause: `it is not for ${nameAll(holders, "or")}, and the test is sealed`,
    remedy: `${answer}. ${letThrough(url)}`,
  };
}

/** The verdict on a remote request that no test has a member for. */
function guard(url: URL): Verdict | undefined {
  const state = sealState();
  const guards = looseHolders().filter(({ guards }) => guards);
  if (guards.length > 0) {
    return {
      type: "refuse",
      fail: failAll(guards),
      cause: `it goes round ${nameAll(guards, "and")}`,
      remedy: "Give the client that fetch, or run the code in withFakeModel " +
        `or withCassette. ${letThrough(url)}`,
    };
  }
  const own = ownScope();
  const ended = own ? undefined : state.contexts.getStore()?.scope;
  if (anyIgnores(ended?.members ?? [], url)) return undefined;
  return !own && !ended && !state.isSealed ? undefined : {
    type: "refuse",
    fail: (message) => (own ?? state).refusals.push(message),
    cause: ended
      ? "the test that started it has ended"
      : "the tests are sealed, and no cassette or fake is there to answer",
    remedy:
      "Ask for a cassette or fake before the request is made, and await it before " +
      `the test ends. To let it through, set REHEARSE_IGNORE_HOSTS=${
        hostToName(url)
      }`,
  };
}

function letThrough(url: URL): string {
  return `To let it through, to the network or to a mock, set ignoreHosts: ["${
    hostToName(url)
  }"]`;
}

/** A local host is named with its port, or every local server would be let through. */
function hostToName(url: URL): string {
  return isRemote(url) ? url.hostname : url.host;
}

function failAll(holders: Holder[]): (message: string) => void {
  return (message) => holders.forEach((holder) => holder.fail(message));
}

function nameAll(holders: Holder[], word: "and" | "or"): string {
  const names = [...new Set(holders.map(({ name }) => name))];
  const shown = names.slice(0, 3);
  const more = holders.length - shown.length;
  return shown.concat(more > 0 ? `${more} more` : []).join(` ${word} `);
}
