// Servers that are wrong in one chosen way.
import { RAW_SERVER } from "../../mcp/rpc/raw_server.ts";
import { fakeMcpServer } from "../../mcp/fake/fake_server.ts";

export const STATELESS = "2026-07-28";
export const SESSIONS = "2025-11-25";
export const rpc = (message) => ({ jsonrpc: "2.0", ...message });

/** A script with something of everything, and nothing wrong. */
export const SOUND = {
  allowRefusals: true,
  tools: [{
    name: "add",
    annotations: { readOnlyHint: true },
    inputSchema: {
      type: "object",
      properties: { a: { type: "number" }, b: { type: "number" } },
      required: ["a", "b"],
    },
    steps: [{ progress: 1 }],
    result: ({ a, b }) => String(a + b),
  }],
  resources: [{ uri: "notes://today", result: "Buy milk" }],
  resourceTemplates: [{ uriTemplate: "days://{day}", result: "{{day}}" }],
  prompts: [{ name: "hello", result: "Hello" }, {
    name: "greet",
    arguments: [{ name: "who", required: true }],
    completions: { who: ["Ann", "Bob"] },
    result: "Greet {{who}}",
  }],
};

/**
 * A fake behind `intercept(message, say, client)`, which sees each message from
 * the client. If it gives a response's body that is sent, and if `null` nothing
 * is; otherwise the fake answers. `push` sends the newest client a message.
 */
export function tampered(intercept, script = SOUND) {
  const fake = fakeMcpServer(script);
  const server = {
    ...fake,
    [RAW_SERVER](client, transport) {
      const peer = fake[RAW_SERVER](client, transport);
      const say = (message) =>
        client.send(
          typeof message === "string" ? message : JSON.stringify(rpc(message)),
        );
      server.push = say;
      server.hangUp = (error) => client.close(error);
      return {
        close: () => peer.close(),
        send(frame, route) {
          const message = JSON.parse(frame);
          const body = intercept(message, say, client);
          if (body === undefined) peer.send(frame, route);
          else if (body !== null) say({ id: message.id, ...body });
        },
      };
    },
  };
  return server;
}

/** An interceptor for one method. */
export const on = (method, body) => (message, ...rest) => {
  if (message.method !== method) return undefined;
  return typeof body === "function" ? body(message, ...rest) : body;
};

/** A stdio server of 2025-11-25 as a command. `source` may replace `handle`. */
export const program = (source = "") => [
  Deno.execPath(),
  "eval",
  "--no-config",
  `import { createInterface } from "node:readline";
  const say = (m) => console.log(JSON.stringify({ jsonrpc: "2.0", ...m }));
  const usual = (line) => {
    const { id, method } = JSON.parse(line);
    if (id === undefined) return;
    const serverInfo = { name: "small", version: String(Deno.pid) };
    const result = {
      ping: {},
      initialize: { protocolVersion: "${SESSIONS}", capabilities: {}, serverInfo },
    }[method];
    say({ id, ...result ? { result } : { error: { code: -32601, message: "No" } } });
  };
  let handle = usual;
  ${source}
  createInterface({ input: process.stdin }).on("line", (line) => handle(line));`,
];

/** Whether a process exists. */
export function isAlive(pid) {
  return new Deno.Command("sh", { args: ["-c", `kill -0 ${pid}`] })
    .outputSync().success;
}
