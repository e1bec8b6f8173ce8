import assert from "node:assert/strict";
import { rawServer } from "../../mcp/rpc/raw_server.ts";
import { fakeMcpServer } from "../../mcp/mod.ts";
import { httpServer } from "../../mcp/rpc/mod.ts";
import {
  officialClient,
  openRaw,
  rawClient,
  STATELESS,
  URL_IN_PROCESS,
} from "../support/mcp_peers.ts";

const tools = ["a", "b"].map((name) => ({ name, result: "ok" }));
const RESULT = '"result":{"content":[{"type":"text","text":"ok"}]}';
const GOOD = `{"jsonrpc":"2.0","id":2,${RESULT}}`;

for (
  const [fault, ...frames] of [
    [
      { type: "error" },
      '{"jsonrpc":"2.0","id":2,"error":{"code":-32603,"message":"Internal error"}}',
    ],
    [
      { type: "error", code: 1, message: "x", status: 503 },
      '{"jsonrpc":"2.0","id":2,"error":{"code":1,"message":"x"}}',
    ],
    [
      { type: "result", result: { content: "nope" } },
      '{"jsonrpc":"2.0","id":2,"result":{"content":"nope"}}',
    ],
    [{ type: "malformed" }, `{"id":2,${RESULT}}`],
    [{ type: "malformed", text: '{"id":{{id}},' }, '{"id":2,'],
    [{ type: "wrongId" }, `{"jsonrpc":"2.0","id":"not-2",${RESULT}}`],
    [{ type: "wrongId", id: "2" }, `{"jsonrpc":"2.0","id":"2",${RESULT}}`],
    [{ type: "noise" }, "Server listening on stdio", GOOD],
    [{ type: "duplicate" }, GOOD, GOOD],
  ]
) {
  Deno.test(`the fault ${JSON.stringify(fault)} strikes once, in process and over HTTP`, async () => {
    for (const overHttp of [false, true]) {
      await using server = fakeMcpServer({ tools, faults: [fault] });
      await using client = rawClient(
        overHttp
          ? httpServer(URL_IN_PROCESS, { fetch: server.fetch })
          : rawServer(server),
      );
      await client.open();
      client.start("tools/call", { name: "a" });
      for (const frame of frames) assert.equal(await client.nextFrame(), frame);
      assert.equal(server.requests[1].outcome, "faulted");
      let next = await client.ask("tools/call", { name: "a" });
      if (next.failed) next = await client.next();
      assert.equal(next.result.content[0].text, "ok");
    }
  });
}

Deno.test("a fault picks its requests, and must strike", async () => {
  const server = fakeMcpServer({
    tools,
    faults: [{ type: "error", name: "b", skip: 1, repeat: true }, {
      type: "crash",
      method: "ping",
    }],
  });
  const client = await openRaw(server);
  const failed = [];
  for (const name of "babba") {
    failed.push("error" in await client.ask("tools/call", { name }));
  }
  assert.deepEqual(failed, [false, false, true, true, false]);
  await assert.rejects(server.close(), /faults\[1\] \(crash\) never struck/);
});

for (const [type, distinct] of [["cursorCycle", 2], ["endlessPages", 6]]) {
  Deno.test(`${type} never gives a last page`, async () => {
    await using server = fakeMcpServer({
      tools,
      pageSize: 1,
      faults: [{ type }],
    });
    const client = await openRaw(server);
    const cursors = [];
    while (cursors.length < 6) {
      cursors.push(
        (await client.ask("tools/list", { cursor: cursors.at(-1) })).result
          .nextCursor,
      );
    }
    assert.ok(cursors.every(Boolean));
    assert.equal(new Set(cursors).size, distinct);
  });
}

Deno.test("undeclared capabilities are used all the same", async () => {
  await using server = fakeMcpServer({
    tools: [{
      name: "a",
      steps: [{ log: "x" }, { listRoots: true }],
      result: "",
    }],
    faults: ["logging", "roots"].map((capability) => ({
      type: "undeclared",
      capability,
    })),
  });
  const client = rawClient(rawServer(server));
  assert.deepEqual(Object.keys((await client.open()).capabilities), ["tools"]);
  assert.equal(
    (await client.ask("tools/call", { name: "a" })).method,
    "notifications/message",
  );
  assert.equal((await client.next()).method, "roots/list");
});

for (const over of ["memory", "fetch", "socket"]) {
  for (const revision of [STATELESS, "2025-11-25"]) {
    Deno.test(`a crash fails the call after its work is done, in ${revision} over ${over}`, async () => {
      await using server = fakeMcpServer({
        revisions: [revision],
        tools: [{ name: "pay", results: ["Paid"] }],
        faults: [{ type: "crash" }],
      });
      await using client = await officialClient(server, { over });
      await assert.rejects(client.call({ name: "pay" }));
      assert.equal(server.requests.at(-1).result.content[0].text, "Paid");
    });
  }

  Deno.test(`a stall lasts until the client gives up, over ${over}`, async () => {
    const controller = new AbortController();
    await using server = fakeMcpServer({ tools, faults: [{ type: "stall" }] }, {
      onRequest: ({ method }) =>
        method === "tools/call" && queueMicrotask(() => controller.abort()),
    });
    await using client = await officialClient(server, { over });
    await assert.rejects(
      client.call({ name: "a" }, { signal: controller.signal }),
    );
    assert.equal((await client.call({ name: "a" })).content[0].text, "ok");
  });
}
