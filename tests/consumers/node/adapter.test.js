import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import {
  checkCases,
  checkLeftovers,
  runBesideProvider,
} from "../../support/check_adapter.js";
import { checkInit } from "../../support/check_init.js";

const node = (...args) => ["node", "--test", "--test-reporter=spec", ...args];

test("the adapter gives each case its verdict, and its place", async () => {
  const output = await checkCases(
    node("cases/adapter.case.js"),
    /^ +✖ (.+) \(/gm,
    ["retried"],
  );
  assert.match(output, /test at \S+adapter_cases\.js:\d+:3\n✖ throws /);
});

test("leftovers fail the run", () =>
  checkLeftovers(
    node("--import=@rehearse/kit/register", "cases/leftovers.case.js"),
  ));

test("a test that hangs until the process ends saves nothing", async () => {
  const { code, heard } = await runBesideProvider([
    "node",
    "cases/hang.case.js",
  ]);
  assert.deepEqual({ code, heard }, { code: 1, heard: ["half"] });
  assert.ok(!existsSync("cases/cassettes/hang.yaml"));
});

test("init's example passes, and its flag seals", () =>
  checkInit({ "package.json": "{}" }, {
    runner: node(),
    passed: /pass 1/,
    plainTest: '(await import("node:test")).test',
  }));
