// Inputs that fuzzing found.
import assert from "node:assert/strict";
import { openCassette, readCassette } from "@rehearse/kit/cassette";
import { fakeMcpServer, mcpClient, mcpValidator } from "@rehearse/kit/mcp";
import { headerParameters } from "../mcp/rpc/headers.ts";
import { META } from "../mcp/rpc/revisions.ts";
import { API, json, post, scratch } from "./support/cassettes.ts";

/** `String()` throws on this. */
const UNPRINTABLE = { toString: null };

Deno.test("a path with a bad escape is refused as no path", async () => {
  using file = scratch();
  for (const path of ['a["\\."]', 'a["\\u12"]', 'a["\n"]']) {
    await assert.rejects(
      openCassette(file.holding(), { match: { ignorePaths: [path] } }),
      /in match.ignorePaths: it is not a JSON path/,
    );
  }
});

Deno.test("a path may have JSON's escapes, and ** any number of times", async () => {
  using file = scratch();
  const ignorePaths = [`${"**.".repeat(20_000)}b["\\u00e9\\n"]`];
  file.holding([json({ a: { b: { "é\n": 1 } } }), json("Hi")]);
  await using tape = await openCassette(file.path, { match: { ignorePaths } });
  const response = await post(tape.fetch, { a: { b: { "é\n": 2 } } });
  assert.equal(await response.json(), "Hi");
});

Deno.test("a quote in an upload's bare name is stored escaped", async () => {
  using file = scratch();
  const tape = await openCassette(file.path, {
    mode: "all",
    fetch: () => Promise.resolve(new Response(null)),
  });
  await tape.fetch(API, {
    method: "POST",
    body: '--b\r\nContent-Disposition: form-data; name=a"b; filename=5".png' +
      "\r\n\r\nx\r\n--b--\r\n",
  });
  await tape.close();
  assert.match(file.read(), /name="a%22b"; filename="5%22.png"/);
});

Deno.test("a field whose name looks like a parameter is no upload", async () => {
  using file = scratch();
  const tape = await openCassette(file.path, {
    mode: "all",
    fetch: () => Promise.resolve(new Response(null)),
  });
  const body = new FormData();
  body.set("a; filename=b", "kept as it is");
  await tape.fetch(API, { method: "POST", body });
  await tape.close();
  assert.match(file.read(), /kept as it is/);
});

Deno.test("an x-mcp-header that is an object is no header name", () => {
  const properties = { a: { type: "string", "x-mcp-header": UNPRINTABLE } };
  assert.match(headerParameters({ properties }).problem, /is no header name/);
});

Deno.test("a -0 in a cassette's own fields is 0", async () => {
  using file = scratch();
  file.write(
    "grpc_interactions:\n- request: { method: a }\n  response: { status_code: -0 }",
  );
  const { grpc: [call] } = await readCassette(file.path);
  assert.equal(call.statusCode, 0);
});

Deno.test("an error code that is an object is a violation", async () => {
  const validator = await mcpValidator();
  validator.check("client", { jsonrpc: "2.0", id: 1, method: "ping" });
  const error = { code: UNPRINTABLE, message: "No" };
  const [found] = validator.check("server", { jsonrpc: "2.0", id: 1, error });
  assert.match(found.message, /error\.code/);
});

Deno.test("a mirrored value that is an object is a header mismatch", async () => {
  await using server = fakeMcpServer({ tools: [], allowRefusals: true });
  const _meta = {
    [META.protocolVersion]: "2026-07-28",
    [META.clientCapabilities]: {},
  };
  const params = { name: UNPRINTABLE, _meta };
  const response = await post(
    server.fetch,
    { jsonrpc: "2.0", id: 1, method: "tools/call", params },
    {
      headers: {
        accept: "application/json, text/event-stream",
        "mcp-protocol-version": "2026-07-28",
        "mcp-method": "tools/call",
        "mcp-name": "a",
      },
    },
  );
  assert.match(await response.text(), /mcp-name header differs from the body/);
  await server.close().catch(({ message }) =>
    assert.doesNotMatch(message, /Cannot convert/)
  );
});

Deno.test("a schema whose keyword has the wrong type is said to", async () => {
  const inputSchema = { type: "object", required: true };
  const server = fakeMcpServer({
    tools: [{ name: "a", inputSchema, result: "b" }],
  });
  const client = await mcpClient(server);
  await assert.rejects(client.callTool("a", {}));
  await client.close();
  await assert.rejects(server.close(), /a keyword has the wrong type/);
});

Deno.test("an error whose message is no text is shown whole", async () => {
  const error = { code: 1, message: UNPRINTABLE };
  const text = JSON.stringify({ jsonrpc: "2.0", error });
  await using server = fakeMcpServer({
    tools: [{ name: "a", result: "b" }],
    faults: [{ type: "malformed", method: "tools/call", text }],
  });
  const client = await mcpClient(server, { disableRules: "all" });
  await assert.rejects(client.callTool("a"), {
    name: "RpcError",
    message: JSON.stringify(error),
  });
  await client.close();
});
