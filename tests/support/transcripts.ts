import { load } from "js-yaml";
import { RAW_SERVER } from "../../mcp/rpc/raw_server.ts";
import { root } from "../../scripts/project.ts";
import { scratch } from "./cassettes.ts";

export const MODERN = "2026-07-28";
export const LEGACY = "2025-11-25";

export const rpc = (fields) => ({ jsonrpc: "2.0", ...fields });
export const body = (fields) => ({ type: "json", content: rpc(fields) });
export const said = (text) => ({ content: [{ type: "text", text }] });
export const call = (name, args = {}, more = {}) => (
  { method: "tools/call", params: { name, arguments: args, ...more } }
);

/** An interaction as it is stored. Without a result it has no response. */
export const stored = (request, result = undefined, more = {}) => ({
  request: { method: request.method, message: body({ id: 1, ...request }) },
  events: [],
  response: result ? body({ id: request.id ?? 1, result }) : { type: "none" },
  ...more,
});

/** A scratch transcript, holding some interactions if they are given. */
export function transcript(interactions = undefined, top = {}) {
  const file = scratch();
  if (interactions) {
    const document = { version: 1, transport: "stdio", ...top, interactions };
    file.write(JSON.stringify(document, null, 1));
  }
  const data = () => load(file.read());
  const methods = () => data().interactions.map((one) => one.request.method);
  return { ...file, data, methods };
}

/** A raw connection, which keeps what it is sent. */
export function wire(endpoint, transport = "memory") {
  const frames = [];
  const closed = Promise.withResolvers();
  const peer = endpoint[RAW_SERVER]({
    send: (frame) => frames.push(frame),
    close: closed.resolve,
  }, transport);
  const take = () => frames.splice(0).map((frame) => JSON.parse(frame));
  return {
    peer,
    frames,
    take,
    closed: closed.promise,
    /** Sends a message, and gives what has arrived since the last one. */
    send: (fields) => (peer.send(JSON.stringify(rpc(fields))), take()),
  };
}

/** A server in this process, given a function of each message that it gets. */
export const handledBy = (handle) => ({
  [RAW_SERVER]: (client) => ({
    send: (frame) =>
      handle(
        JSON.parse(frame),
        (fields, route) => client.send(JSON.stringify(rpc(fields)), route),
        client,
      ),
    close() {},
  }),
});

/** A server that answers each method with a result, or a function's. */
export const answering = (results) =>
  handledBy(({ id, method, params }, send) => {
    if (id === undefined || method === undefined) return;
    const given = results[method];
    const result = typeof given === "function" ? given(params) : given;
    const error = { code: -32601, message: "Method not found" };
    send(result ? { id, result } : { id, error });
  });

/** A program that runs `onMessage(message, send)` for each line of its input. */
export const program = (onMessage, before = "") => [
  Deno.execPath(),
  "eval",
  "--no-config",
  `import { createInterface } from "node:readline";
  const send = (m) => console.log(JSON.stringify({ jsonrpc: "2.0", ...m }));
  ${before};
  createInterface({ input: process.stdin })
    .on("line", (line) => (${onMessage})(JSON.parse(line), send));`,
];

/** The command line that runs a module with no network beyond loopback. */
export const denoRun = (...args) => [
  Deno.execPath(),
  "run",
  "--quiet",
  "--no-prompt",
  `--config=${root}deno.json`,
  ...["read", "write", "env", "sys", "run"].map((name) => `--allow-${name}`),
  "--allow-net=127.0.0.1,localhost",
  ...args,
];

export const rehearse = (...args) =>
  denoRun(`${root}cli/main.ts`, "mcp", ...args);

export function isRunning(pid) {
  try {
    return process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}
