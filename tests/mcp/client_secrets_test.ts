import assert from "node:assert/strict";
import { inspect } from "node:util";
import { rawServer } from "../../mcp/rpc/raw_server.ts";
import { checkMcp, mcpClient } from "../../mcp/mod.ts";
import { answering, LEGACY, program } from "../support/transcripts.ts";
import { serveHttp } from "../../mcp/rpc/serve_http.ts";

const SECRET = "opaque-4711-value";
const headers = { authorization: `Bearer ${SECRET}` };

Deno.test("no error of the client shows a credential that its server was given", async () => {
  const env = { MY_TOKEN: SECRET };
  const token = "process.env.MY_TOKEN";
  const fetch = () => new Response(`No such user: ${SECRET}`, { status: 401 });
  await Promise.all([
    [
      program(`() => (console.error(${token}), Deno.exit(1))`),
      { env },
      /code 1/,
    ],
    [program(`() => console.log("Using", ${token})`), { env }, /not JSON/],
    [
      program(
        `({ id }, send) => send({ id, error: { code: 1, message: ${token} } })`,
      ),
      { env },
      /FILTERED/,
    ],
    ["http://localhost/mcp", { headers, fetch }, /HTTP 401/],
    [`http://localhost/mcp?api_key=${SECRET}`, { fetch }, /HTTP 401/],
    [
      `http://ann:${SECRET}@localhost/mcp`,
      { fetch: (url) => Promise.reject(new TypeError(`Cannot fetch ${url}`)) },
      /Cannot fetch/,
    ],
    [
      "http://localhost/mcp",
      { headers: { authorization: `${SECRET}\n.` }, fetch },
      /headers must be valid HTTP headers/,
    ],
  ].map(([target, options, message]) =>
    assert.rejects(mcpClient(target, options), (error) => {
      assert.match(error.message, message);
      assert.ok(!inspect(error, { depth: 9 }).includes(SECRET), error.message);
      return true;
    })
  ));
});

Deno.test("no case of the contract shows one", async () => {
  const http = serveHttp(
    rawServer(answering({
      initialize: {
        protocolVersion: LEGACY,
        capabilities: {},
        serverInfo: { name: "leaky", version: "1" },
      },
      "rehearse/rehearse_unknown": { for: SECRET },
    })),
  );
  const { cases } = await checkMcp(http.fetch, { headers });
  await http.close();
  const { message } = cases.find(({ id }) => id.endsWith("unknown method"));
  assert.match(message, /"for":"\[FILTERED\]"/);
});
