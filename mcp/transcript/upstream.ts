import { CASSETTE_CHECKS } from "../../cassette/options.ts";
import {
  type RedactOptions,
  Redactor,
} from "../../cassette/redact/redactor.ts";
import { allVariables } from "../../runtime/all_variables.ts";
import { ofType, type OptionChecks } from "../../wire/check_options.ts";
import type { Fetch } from "../../wire/fetch_input.ts";
import { type McpTarget, reach } from "../client/target.ts";
import type { Server } from "../rpc/peer.ts";

/** How to reach a live server, and what of its traffic is secret. */
export interface McpLiveOptions {
  /** For a program: variables to set on top of this process's, or with `undefined` to remove. */
  env?: Readonly<Record<string, string | undefined>>;
  /** For a program: its working directory. @default this process's */
  cwd?: string;
  /** For a program: told of what it writes to stderr. */
  onStderr?: (text: string) => void;
  /** For a URL: headers for every request, such as `authorization`. None is stored. */
  headers?: Readonly<Record<string, string>>;
  /** For a URL: what sends the requests. @default the global `fetch` */
  fetch?: Fetch;
  /** The longest message that is taken from the server. @default 64 MiB */
  maxLineBytes?: number;
  /** What to keep out of files and reports, beyond what always is. */
  redact?: RedactOptions;
}

/** What each of the {@linkcode McpLiveOptions} must be. */
export const LIVE_CHECKS: OptionChecks = {
  env: ofType("object"),
  cwd: ofType("string"),
  onStderr: ofType("function"),
  headers: ["valid HTTP headers", areHeaders],
  fetch: ofType("function"),
  maxLineBytes: ofType("number"),
  redact: CASSETTE_CHECKS.redact,
};

/** A server to connect to, and a redactor that knows the credentials it was given. */
export interface Upstream {
  server: Server;
  transport: "stdio" | "http";
  redactor: Redactor;
}

/** Twice this is within the second that the official client gives a probe to exit. */
const GRACE_MS = 400;
const SECRET_NAME =
  /(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|[-_]PAT)$/i;
/** A flag or a path, where a name suggests a secret. */
const NO_SECRET = /^(?:.{0,7}$|[/~.-]|[a-z]:\\)/i;

/** @throws {TypeError} If the target is no server. */
export function openUpstream(
  target: McpTarget,
  options: McpLiveOptions,
): Upstream {
  const { env, cwd, onStderr, headers, fetch, maxLineBytes } = options;
  const settings = {
    env,
    cwd,
    onStderr,
    headers,
    fetch,
    maxLineBytes,
    graceMs: GRACE_MS,
  };
  const { server, transport } = reach(target, settings);
  const redactor = new Redactor(options.redact);
  learnHeaders(Object.entries(headers ?? {}), redactor);
  if (Array.isArray(target)) {
    learnLaunch(target, { ...allVariables(), ...env }, redactor);
  } else if (typeof target === "string" || target instanceof URL) {
    redactor.learnUrl(String(target));
  }
  // The format has no word for a server in this process, which is most like stdio.
  return {
    server,
    transport: transport === "http" ? "http" : "stdio",
    redactor,
  };
}

/** Shows a redactor the credentials among some headers. */
export function learnHeaders(
  headers: Iterable<[string, string]>,
  redactor: Redactor,
): void {
  for (const [name, value] of headers) {
    // These repeat the body, where a secret is known by its own name.
    if (!/^mcp-/i.test(name)) redactor.learnHeaders({ [name]: [value] });
  }
}

/** Programs get credentials in variables and flags, and some echo them. */
function learnLaunch(
  command: readonly string[],
  env: Record<string, string | undefined>,
  redactor: Redactor,
): void {
  const flags = command.map((word, i) =>
    /^(-[^=]+)=(.*)$/s.exec(word)?.slice(1) ??
      [command[i - 1]?.startsWith("-") ? command[i - 1] : "", word]
  );
  for (const [name, value = ""] of [...Object.entries(env), ...flags]) {
    if (URL.canParse(value)) redactor.learnUrl(value);
    if (SECRET_NAME.test(name) && !NO_SECRET.test(value)) {
      redactor.learnHeaders({ "x-api-key": [value] });
    }
  }
}

function areHeaders(value: unknown): boolean {
  try {
    return Boolean(new Headers(value as HeadersInit));
  } catch {
    return false;
  }
}
