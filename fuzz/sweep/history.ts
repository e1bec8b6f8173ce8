/** Finds, in a sweep's requests, a history that is kept in the wrong place. */
import { isDeepStrictEqual } from "node:util";
import { toText } from "../../internal/base/bytes.ts";
import { unescape } from "../../internal/secrets/escapes.ts";
import { textOf } from "../../protocols/conversation.ts";
import { faultsOf, type PlannedCase } from "./plan.ts";
import { replyOf } from "./reply_of.ts";
import type { Finding } from "./report.ts";
import type { SeenCall } from "./tool_faults.ts";
import type { Sent } from "./traffic.ts";

/** One part of a conversation, and whose it is. */
interface Said {
  role: string;
  text: string;
}

/** The fields by which a request names a history that its server holds. */
const HELD_HISTORY =
  /"(?:previous_\w+_id|conversation|cached_?content|(?:conversation|thread|session)_?id)":\s*["{]/i;

/**
 * Refuses a run that, before any fault, goes on with an earlier run's
 * conversation. Each case would be judged by what the others left behind.
 */
export function checkOwnHistory(
  { sent, calls }: { sent: readonly Sent[]; calls: readonly SeenCall[] },
  clean: readonly Sent[],
  plan?: PlannedCase,
): void {
  const faulted = sent.findIndex(({ fault }) => fault);
  const hasToolFault = faultsOf(plan).some((it) => it.case.family === "tools");
  const unspoiled = Math.min(
    faulted < 0 ? Infinity : faulted + 1,
    hasToolFault ? calls[0]?.request ?? Infinity : Infinity,
  );
  const before = turnsOf(clean);
  const index = turnsOf(sent.slice(0, unspoiled)).findIndex((own, i) =>
    i < before.length && own.texts.length > before[i].texts.length &&
    goesOnFrom(spoken(own), spoken(before[i])) &&
    // Parallel requests may come in another order.
    !before.some((other) => rolesOf(other) === rolesOf(own))
  );
  if (index < 0) return;
  throw new Error(
    "Cannot sweep faults: the runs share one history\n" +
      `  A later run's request ${index + 1} to the model holds the ` +
      "conversation of the run with no fault\n" +
      "Make the history, and any agent or session that keeps it, inside setup or run",
  );
}

/** Finds a follow-up that starts afresh, and so cannot fail for what a run left. */
export function findFreshHistory(clean: readonly Sent[]): Finding[] {
  const run = turnsOf(clean);
  const followUp = clean.filter((it) => it.followsUp && it.request);
  const isFresh = (it: Sent) => startsAfresh(it, run);
  if (run.length === 0 || !followUp.length || !followUp.every(isFresh)) {
    return [];
  }
  const message =
    "It began a new conversation, so no run could make it fail\n" +
    "Keep the history on the subject, and use it in both run and followUp. " +
    'If it is carried in a form that does not show, list "followUp clean" in deviations';
  return [{ kind: "followUp", message }];
}

/** The requests of a run for a model's turn, without the follow-up's. */
function turnsOf(sent: readonly Sent[]): Sent[] {
  return sent.filter((it) => it.request && !it.followsUp);
}

function saidIn({ request, texts }: Sent): Said[] {
  return request!.turns.flatMap(({ role, parts }) => parts.map(() => role))
    .map((role, i) => ({ role, text: texts[i] }));
}

function spoken(sent: Sent): Said[] {
  return saidIn(sent).filter(({ role }) => role !== "system");
}

function rolesOf(sent: Sent): string {
  return spoken(sent).map(({ role }) => role).join();
}

/** Whether a conversation is an earlier one, then a reply or its question again. */
function goesOnFrom(later: Said[], earlier: Said[]): boolean {
  return isDeepStrictEqual(later.slice(0, earlier.length), earlier) &&
    later.slice(earlier.length).some((it) =>
      it.role === "assistant" || isDeepStrictEqual(it, earlier.at(-1))
    );
}

/**
 * Whether a request is one that opened the run, but for last words that quote
 * nothing of it. A summary within those words cannot be told from a question.
 */
function startsAfresh(sent: Sent, run: readonly Sent[]): boolean {
  if (HELD_HISTORY.test(toText(sent.input.body))) return false;
  const lead = (it: Sent) =>
    // A system prompt may tell the time.
    JSON.stringify(saidIn(it).slice(0, -1)).replace(/\d+/g, "0");
  const opening = run.find((it) =>
    it.label === sent.label && lead(it) === lead(sent) &&
    (it === run[0] || !rolesOf(it).includes("assistant"))
  );
  if (opening === undefined) return false;
  const words = sent.texts.at(-1) ?? "";
  const earlier = run.flatMap((
    it,
  ) => [it.texts.at(-1), textOf(replyOf(it)?.parts ?? [])]);
  return words === run[0].texts.at(-1) ||
    !earlier.some((text) => text && quotes(words, text));
}

/** Whether some words hold a text, as it is or escaped as in JSON or XML. */
function quotes(words: string, text: string): boolean {
  return words.includes(text) || unescape(words).includes(text);
}
