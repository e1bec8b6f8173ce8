// One tool call from the test client to an in-process replay, every frame
// validated, against one between the official SDK's client and server.
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { mcpClient, recordMcp, replayMcp } from "../mcp/mod.ts";

// What the SDK speaks over its in-memory transport.
const revision = "2025-11-25";

function makeServer() {
  const server = new McpServer({ name: "adder", version: "1" });
  server.registerTool(
    "add",
    { inputSchema: z.object({ a: z.number(), b: z.number() }) },
    ({ a, b }) => ({ content: [{ type: "text", text: String(a + b) }] }),
  );
  return server;
}

function expect(result, a) {
  if (result.content[0].text !== String(a + 1)) throw new Error("Wrong sum");
}

const official = new Client({ name: "bench", version: "1" });
const [near, far] = InMemoryTransport.createLinkedPair();
await makeServer().connect(far);
await official.connect(near);
let count = 0;
Deno.bench(
  "official client and server",
  { group: "call", baseline: true },
  async () => {
    const a = count++;
    expect(await official.callTool({ name: "add", arguments: { a, b: 1 } }), a);
  },
);

const folder = Deno.makeTempDirSync();
addEventListener("unload", () => Deno.removeSync(folder, { recursive: true }));

for (const size of [10, 1000, 10_000]) {
  const path = `${folder}/${size}.yaml`;
  {
    await using recorder = await recordMcp(path, makeServer());
    await using client = await mcpClient(recorder, { revision });
    for (let a = 0; a < size; a++) await client.callTool("add", { a, b: 1 });
  }
  const replay = await replayMcp(path, { match: { repeat: "last" } });
  const client = await mcpClient(replay, { revision });
  let turn = 0;
  Deno.bench(
    `test client and a replay of ${size}`,
    { group: "call" },
    async () => {
      // A stride that visits every interaction, and not in the recorded order.
      const a = turn++ * 7919 % size;
      expect(await client.callTool("add", { a, b: 1 }), a);
    },
  );
}
