import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { test } from "node:test";

const bin = "node_modules/.bin/rehearse";

test("rehearse exits with its verdict", () => {
  assert.match(
    `${spawnSync(bin, ["--version"]).stdout}`,
    /^\d+\.\d+\.\d+\S*\n$/,
  );
  assert.equal(spawnSync(bin, ["sevre"]).status, 2);
});

test("rehearse serve answers, outlives its reader and verifies", async (t) => {
  writeFileSync("script.yaml", "- 31 C\n");
  const child = spawn(bin, ["serve", "script.yaml", "--json"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  t.after(() => child.kill("SIGKILL"));
  const [line] = await once(createInterface(child.stdout), "line");
  child.stdout.destroy();
  const response = await fetch(`${JSON.parse(line).url}/v1/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({
      model: "gpt-4o",
      messages: [{ role: "user", content: "Madrid?" }],
    }),
  });
  assert.equal((await response.json()).choices[0].message.content, "31 C");
  child.kill("SIGINT");
  assert.deepEqual(await once(child, "exit"), [0, null]);
});
