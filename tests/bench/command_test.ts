import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { runCli } from "../support/cli.ts";
import { tempFolder } from "./support.ts";

function project() {
  const folder = tempFolder();
  const at = (file) => `${folder.path}/${file}`;
  const write = (file, text) => Deno.writeTextFileSync(at(file), text);
  const define = (result) =>
    write(
      "w.mjs",
      `export default [{ name: "sum", run: () => ${result} }, { name: "id", run: () => 1 }];`,
    );
  define(1);
  return {
    ...folder,
    ...{ at, write, define },
    json: (file) => JSON.parse(Deno.readTextFileSync(at(file))),
    cli: (line) => runCli(["bench", ...line.split(" ")], { cwd: folder.path }),
  };
}

Deno.test("bench run prints JSON, of the workloads chosen", async () => {
  using p = project();
  const [some, none] = await Promise.all([
    p.cli("run w.mjs --filter su --samples 3"),
    p.cli("run w.mjs --filter x"),
  ]);
  const { samples, workloads } = JSON.parse(some.stdout);
  assert.deepEqual([samples, workloads.map((w) => w.name)], [3, ["sum"]]);
  assert.equal(none.code, 2);
  assert.match(none.stderr, /No workload's name contains "x"/);
});

Deno.test("bench check passes after an update, and fails after a change", async () => {
  using p = project();
  const file = `bench/baselines/deno-${process.platform}-${process.arch}.json`;
  const update = await p.cli("update w.mjs --threshold-bps 900000000000");
  assert.equal(update.stdout, `Wrote 2 workloads to ${file}\n`);
  const baseline = p.json(file);
  Object.assign(baseline.workloads[0], { medianNs: 9e9, thresholdBps: null });
  p.write(file, JSON.stringify(baseline));

  const passed = await p.cli("check w.mjs --report r.json");
  assert.equal(passed.code, 0);
  assert.match(passed.stdout, /9,000,000,000 .* -99.99% +none {2}id\n/);
  assert.equal(p.json("r.json").verdict, "pass");

  p.define(2);
  const failed = await p.cli("check w.mjs --report r.json");
  assert.equal(failed.code, 1);
  assert.match(failed.stdout, /"sum" gives another result.*\nFailed against/);
  assert.equal(p.json("r.json").verdict, "fail");

  p.write("eval.json", '{ "verdict": "pass" }');
  await Promise.all([file, "eval.json"].map(async (other) => {
    const before = p.json(other);
    const clash = await p.cli(`check w.mjs --report ${other}`);
    assert.match(clash.stderr, /another file is there/);
    assert.deepEqual(p.json(other), before);
  }));

  const broken = await p.cli("check w.mjs --report r.json --baseline none");
  assert.equal(broken.code, 2);
  assert.ok(!existsSync(p.at("r.json")));
});

Deno.test("a rejection that a workload leaves unhandled writes no baseline", async () => {
  using p = project();
  p.define("(Promise.reject(new Error('Lost')), 1)");
  const { code, stdout, stderr } = await p.cli(
    "update w.mjs --baseline b.json",
  );
  assert.deepEqual([code, stdout], [1, ""]);
  assert.match(stderr, /Lost/);
  assert.ok(!existsSync(p.at("b.json")));
});

Deno.test("a module that lists no workloads is misuse", async () => {
  using p = project();
  p.write("named.mjs", "export const workloads = [];");
  p.write("throws.mjs", "throw 'no';");
  p.write(
    "node20.mjs",
    "throw { code: 'ERR_UNKNOWN_FILE_EXTENSION', message: 'Unknown' };",
  );
  await Promise.all([
    ["gone.mjs", "there is no such file"],
    ["named.mjs", "its default export must be a list of workloads"],
    ["throws.mjs", "no"],
    [
      "node20.mjs",
      "Unknown\nWhere TypeScript does not run, as on Node 20, use .mjs",
    ],
  ].map(async ([file, reason]) =>
    assert.deepEqual(await p.cli(`run ${file}`), {
      code: 2,
      stdout: "",
      stderr: `Cannot read workloads "${file}": ${reason}\n`,
    })
  ));
});
