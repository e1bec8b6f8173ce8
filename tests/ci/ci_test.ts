import assert from "node:assert/strict";
import fs from "node:fs";
import { COMMANDS } from "../../cli/commands.ts";
import { root } from "../../scripts/project.ts";
import { processCases } from "@rehearse/kit/tck";

const FOLDERS = ["tests/ci", "examples/agent_cli", "examples/python_client"];

for (const { name, run } of processCases(FOLDERS.map((each) => root + each))) {
  Deno.test(name, run);
}

Deno.test("every command is run by a .ci file", () => {
  const text = fs.globSync(`${root}tests/ci/*.ci`)
    .map((file) => fs.readFileSync(file, "utf8")).join("\n");
  const names = (table) =>
    Object.entries(table).flatMap(([name, { commands }]) =>
      commands ? names(commands).map((inner) => `${name} ${inner}`) : name
    );
  const untested = names(COMMANDS)
    .filter((name) => !new RegExp(`^cmd=.*rehearse ${name} `, "m").test(text));
  assert.deepEqual(untested, []);
});
