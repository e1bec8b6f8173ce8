import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { test } from "node:test";
import {
  checkMcp,
  fakeMcpServer,
  mcpClient,
  recordMcp,
  replayMcp,
} from "@rehearse/kit/mcp";

const bin = "node_modules/.bin/rehearse";
const script = { tools: [{ name: "weather", result: "31 C in {{city}}" }] };
writeFileSync("mcp-server.json", JSON.stringify(script));
const rehearse = (...args) => [bin, "mcp", ...args];
const SERVER = rehearse("serve", "mcp-server.json");
const run = (...args) => spawnSync(bin, ["mcp", ...args], { encoding: "utf8" });

async function weather(target, revision, city = "Madrid") {
  const client = await mcpClient(target, { revision });
  try {
    return (await client.callTool("weather", { city })).content[0].text;
  } finally {
    await client.close();
  }
}

for (const revision of ["2026-07-28", "2025-11-25"]) {
  test(`a session of ${revision} on HTTP replays in every way`, async (t) => {
    const file = `mcp-${revision}.yaml`;
    const server = fakeMcpServer(script);
    t.after(server.close);
    const recorder = await recordMcp(file, (await server.listen()).url);
    assert.equal(await weather(recorder, revision), "31 C in Madrid");
    await recorder.close();

    const replay = await replayMcp(file, { match: { repeat: "last" } });
    const { url } = await replay.listen();
    for (
      const target of [replay, replay.fetch, url, rehearse("replay", file)]
    ) {
      assert.equal(await weather(target, revision), "31 C in Madrid");
    }
    await assert.rejects(weather(url, revision, "Lisbon"), /"Lisbon"/);
    await assert.rejects(replay.close(), { name: "TranscriptError" });
  });
}

test("rehearse mcp record is a server that a client can launch", async () => {
  const proxy = rehearse("record", "mcp-stdio.yaml", "--", ...SERVER);
  assert.equal(await weather(proxy), "31 C in Madrid");
  const replay = await replayMcp("mcp-stdio.yaml");
  assert.equal(await weather(replay), "31 C in Madrid");
  await replay.close();
});

test("rehearse mcp record saves at a signal, and stops its server", async (t) => {
  const server = `process.on("SIGTERM", () => {});
    setInterval(() => {}, 1000);
    process.stdin.once("data", () => console.log(JSON.stringify(
      { jsonrpc: "2.0", id: 1, result: { pid: process.pid } })))`;
  const args = ["record", "mcp-signal.yaml", "--", "node", "-e", server];
  const child = spawn(bin, ["mcp", ...args]);
  t.after(() => child.kill("SIGKILL"));
  child.stdin.write('{"jsonrpc":"2.0","id":1,"method":"pid"}\n');
  const [line] = await once(createInterface(child.stdout), "line");
  child.kill("SIGINT");
  assert.deepEqual(await once(child, "exit"), [0, null]);
  assert.ok(existsSync("mcp-signal.yaml"));
  const { pid } = JSON.parse(line).result;
  assert.throws(() => process.kill(pid, 0), { code: "ESRCH" });
});

test("rehearse mcp verify finds what has gone since the capture", () => {
  assert.equal(run("capture", "mcp-lists.yaml", "--", ...SERVER).status, 0);
  writeFileSync("mcp-empty.json", '{"tools":[]}');
  const changed = rehearse("serve", "mcp-empty.json");
  const { status, stdout } = run("verify", "mcp-lists.yaml", "--", ...changed);
  assert.match(stdout, /BREAKING .* tool "weather"[^]*changes: 1,/);
  assert.equal(status, 1);
});

test("the check passes a sound server, and fails a broken or dead one", async () => {
  const failures = async (faults) => {
    const server = fakeMcpServer({ ...script, faults, allowRefusals: true });
    const { cases } = await checkMcp(server);
    await server.close();
    return cases.filter(({ status }) => status === "failed");
  };
  assert.deepEqual(await failures([]), []);
  const [{ message }] = await failures([{ type: "cursorCycle" }]);
  assert.match(message, /never ends/);
  const dead = run("check", "--", "node", "-e", "process.exit(3)");
  assert.match(dead.stderr, /exited with code 3/);
  assert.equal(dead.status, 1);
});
