import type { RpcData } from "../../cassette/format/transcript.ts";
import { fileVersion, toPath } from "../../runtime/read_text.ts";
import { checkOptions, oneOf } from "../../wire/check_options.ts";
import { toData, toPlain } from "../../wire/exact_json.ts";
import { preview } from "../../wire/printable.ts";
import type { McpTarget } from "../client/target.ts";
import { CODES } from "../rpc/message.ts";
import {
  META,
  REVISION_NAMES,
  type RevisionName,
  REVISIONS,
} from "../rpc/revisions.ts";
import {
  Caller,
  failureOf,
  InvalidFrameError,
  type McpPatience,
  PATIENCE_CHECKS,
} from "./caller.ts";
import {
  describeSource,
  SOURCE_CHECKS,
  type TranscriptSource,
} from "./describe_source.ts";
import { INVENTORIES, readPages } from "./inventories.ts";
import { at, DISCOVER, INITIALIZE, INITIALIZED } from "./messages.ts";
import { redactInteractions, redactMessage } from "./redact.ts";
import { loadTranscript, writeTranscript } from "./transcript_file.ts";
import {
  LIVE_CHECKS,
  type McpLiveOptions,
  openUpstream,
  type Upstream,
} from "./upstream.ts";

/** Options for {@linkcode captureMcp}. */
export interface CaptureMcpOptions extends McpLiveOptions, McpPatience {
  /** The revision to speak. @default the newest that the server has */
  revision?: RevisionName;
  /** What the file says about the server. */
  source?: TranscriptSource;
}

/** What a capture found. */
export interface McpCapture {
  /** The revision that the server spoke. */
  protocolVersion: string;
  /** How many `tools`, `resources`, `resourceTemplates` and `prompts` it has. */
  counts: Record<string, number>;
}

const CLIENT = { name: "rehearse", version: "1" };
const [NEWEST, NEWEST_WITH_SESSIONS] = REVISION_NAMES;

/**
 * Records discovery and every page of a server's tools, resources, templates and
 * prompts. The file is replaced only if all of them succeed. On replay, any
 * client may ask for any of the lists, any number of times.
 */
export async function captureMcp(
  file: string | URL,
  server: McpTarget,
  options: CaptureMcpOptions = {},
): Promise<McpCapture> {
  const path = toPath(file);
  const action = `capture transcript "${path}"`;
  checkOptions(options, {
    revision: oneOf(...REVISION_NAMES),
    ...LIVE_CHECKS,
    source: SOURCE_CHECKS,
    ...PATIENCE_CHECKS,
  }, action);
  const upstream = openUpstream(server, options);
  const version = fileVersion(path);
  const extra = loadTranscript(path)?.extra;
  let caller = new Caller(upstream, options);
  let counts: McpCapture["counts"];
  try {
    const { revision = NEWEST } = options;
    let hello = REVISIONS[revision].stateless &&
      await discover(caller, revision, options, upstream);
    const params = hello ? statelessParams(revision) : undefined;
    if (!hello) {
      // Some servers do not outlive a request before `initialize`.
      if (caller.log.interactions.length > 0) {
        await caller.close();
        caller = new Caller(upstream, options);
      }
      hello = await initialize(caller, options.revision, upstream);
    }
    counts = await listAll(caller, hello, params, upstream);
  } catch (cause) {
    throw failureOf(action, cause, upstream);
  } finally {
    await caller.close();
  }
  // What a server announces meanwhile is timing, and no part of its lists.
  const interactions = await redactInteractions(
    caller.log.interactions.map((one) => ({ ...one, events: [], later: [] })),
    upstream.redactor,
  );
  const source = describeSource(interactions, options.source);
  const { transport } = upstream;
  const transcript = { ...source, transport, interactions, extra };
  if (
    !await writeTranscript(path, { ...transcript, inventory: true }, version)
  ) {
    const cause =
      "Something else wrote it meanwhile, and that version was kept";
    throw failureOf(action, cause, upstream);
  }
  return { protocolVersion: source.protocolVersion!, counts };
}

function message(method: string, params?: object): RpcData {
  return toData({ jsonrpc: "2.0", id: 0, method, params }) as RpcData;
}

function statelessParams(revision: string): object {
  const _meta = {
    [META.protocolVersion]: revision,
    [META.clientInfo]: CLIENT,
    [META.clientCapabilities]: {},
  };
  return { _meta };
}

/** The server's description of itself, or `false` if it may be an older one. */
async function discover(
  caller: Caller,
  revision: string,
  { revision: pinned, signal }: CaptureMcpOptions,
  upstream: Upstream,
): Promise<RpcData | false> {
  try {
    const request = message(DISCOVER, statelessParams(revision));
    const response = await caller.request(request);
    const versions = at(response, ["result", "supportedVersions"]);
    if (Array.isArray(versions) && versions.includes(revision)) return response;
    requireResult(response, DISCOVER, upstream);
    throw new Error(`The server does not support ${revision}`);
  } catch (error) {
    if (pinned || signal?.aborted || error instanceof InvalidFrameError) {
      throw error;
    }
    return false;
  }
}

async function initialize(
  caller: Caller,
  pinned: string | undefined,
  upstream: Upstream,
): Promise<RpcData> {
  const response = await caller.request(message(INITIALIZE, {
    protocolVersion: pinned ?? NEWEST_WITH_SESSIONS,
    capabilities: {},
    clientInfo: CLIENT,
  }));
  requireResult(response, INITIALIZE, upstream);
  const spoken = at(response, ["result", "protocolVersion"]);
  if (typeof spoken !== "string" || spoken !== (pinned ?? spoken)) {
    throw new Error(
      `The server answers initialize with the version ${preview(spoken)}`,
    );
  }
  caller.notify(toData({ jsonrpc: "2.0", method: INITIALIZED }) as RpcData);
  return response;
}

async function listAll(
  caller: Caller,
  hello: RpcData,
  params: object | undefined,
  upstream: Upstream,
): Promise<Record<string, number>> {
  const counts: Record<string, number> = {};
  for (const [method, inventory] of Object.entries(INVENTORIES)) {
    const { capability, items, optional } = inventory;
    counts[items] = 0;
    if (!at(hello, ["result", "capabilities", capability])) continue;
    const pages = await readPages(caller, message(method, params));
    if (optional && at(pages[0], ["error", "code"]) === CODES.methodNotFound) {
      continue;
    }
    for (const page of pages) {
      requireResult(page, method, upstream);
      const list = at(page, ["result", items]);
      if (!Array.isArray(list)) {
        throw new TypeError(`The result of ${method} has no list of ${items}`);
      }
      counts[items] += list.length;
    }
  }
  return counts;
}

function requireResult(
  response: RpcData,
  method: string,
  { redactor }: Upstream,
): void {
  if (response.has("result")) return;
  const error = toPlain(redactMessage(response, redactor).get("error")!);
  throw new Error(`The server refuses ${method}: ${preview(error)}`);
}
