import { preview } from "../../wire/printable.ts";
import type { Fetch } from "../../wire/fetch_input.ts";
import { lookUp } from "../../wire/json.ts";
import type { RevisionName } from "../rpc/revisions.ts";
import type { McpSide } from "../validate/inventory.ts";
import { checkRevision } from "../validate/validator.ts";
import { type McpRule, RULES } from "../validate/violation.ts";
import type { McpLogLevel, McpObject } from "./protocol.ts";

/**
 * What to tell a server that asks: the result, or a function from the request's
 * parameters to it. The signal aborts if the answer is no longer wanted.
 */
export type McpResponder<T = McpObject> =
  | T
  | ((params: McpObject, signal: AbortSignal) => T | Promise<T>);

/** Options for {@linkcode mcpClient}. */
export interface McpClientOptions {
  /** The revision to insist on. @default the newest that the server speaks */
  revision?: RevisionName;
  /** Answers elicitation. Fields that an accepted form omits get its defaults. */
  elicit?: McpResponder;
  /** Answers sampling. A string is the text of the model's reply. */
  sample?: McpResponder<McpObject | string>;
  /** The client's roots, as URIs or `{ uri, name }`. */
  roots?: readonly (string | McpObject)[];
  /** Capabilities to declare, over those that follow from the three above. */
  capabilities?: McpObject;
  /** The client's name and version. @default rehearse */
  clientInfo?: McpObject;
  /** Asks for log messages from this level up. */
  logLevel?: McpLogLevel;
  /** Rules whose violations are listed but fail nothing. @default [] */
  allow?: readonly McpRule[] | "all";
  /** How long the server may take over a request. @default 30000 */
  timeoutMs?: number;
  /** The most pages that one list may have. @default 10000 */
  maxPages?: number;
  /** The longest frame taken from a program or over HTTP. @default 64 MiB */
  maxLineBytes?: number;
  /** For a program: its working directory. @default this process's */
  cwd?: string;
  /** For a program: variables to set, or with `undefined` to remove. */
  env?: Readonly<Record<string, string | undefined>>;
  /** For a program: told of what it writes to stderr. */
  onStderr?: (text: string) => void;
  /** Over HTTP: headers for every request, such as `authorization`. */
  headers?: Readonly<Record<string, string>>;
  /** For a URL: what sends the requests. @default the global `fetch` */
  fetch?: Fetch;
  /** Told of every frame, in both directions. */
  onFrame?: (from: McpSide, frame: string) => void;
  /** Gives up connecting. */
  signal?: AbortSignal;
}

/** Options for one request. */
export interface McpRequestOptions {
  /** Cancels the request, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** How long the server may take. @default the client's */
  timeoutMs?: number;
  /** Asks for progress, and is told of each `{ progress, total, message }`. */
  onProgress?: (progress: McpObject) => void;
  /** Sends the request even if it is invalid, to see it refused. @default false */
  unchecked?: boolean;
}

export const TIMEOUT_MS = 30_000;

/** Throws if the options hold a mistake that would otherwise go unnoticed. */
export function checkOptions(options: McpClientOptions): void {
  checkRevision(options.revision);
  const refuse = (name: string, wanted: string, value: unknown): never => {
    throw new TypeError(
      `Cannot connect to the MCP server: ${name} must be ${wanted}, ` +
        `not ${preview(value)}`,
    );
  };
  for (const name of ["timeoutMs", "maxPages", "maxLineBytes"] as const) {
    const { [name]: value = 1 } = options;
    if (typeof value !== "number" || !(value > 0)) {
      refuse(name, "above 0", value);
    }
  }
  const { allow = "all" } = options;
  if (allow === "all") return;
  if (!Array.isArray(allow) || !allow.every((rule) => lookUp(RULES, rule))) {
    refuse(
      "allow",
      `"all" or a list of ${Object.keys(RULES).join(", ")}`,
      allow,
    );
  }
}
