import { spawnSync } from "node:child_process";
import process from "node:process";
import { expect, test } from "bun:test";
import { useCassette } from "@rehearse/kit/bun";
import { fakeModel } from "@rehearse/kit/fakes";
import { sweepFaults } from "@rehearse/kit/fuzz";
import {
  assertClosed,
  assertRemedy,
  sayHello,
  sweepCases,
} from "../../support/runner_cases.js";

let used;

test("agent says hello", async () => {
  const tape = used = await useCassette();
  expect(await sayHello(tape.fetch)).toBe("Hello!");
});
test("agent has its cassette closed", () => assertClosed(used));

const cases = sweepCases({ fakeModel, sweepFaults });
for (const [name, run] of Object.entries(cases)) {
  if (!name.includes("unhandled")) test(name, run);
}

const bun = (NODE_ENV, ...args) =>
  spawnSync(process.execPath, args, { env: { ...process.env, NODE_ENV } });

test("a sweep finds an unhandled rejection in a script", () => {
  expect(bun("development", "run", "./stray.js").status).toBe(0);
});

test("bun test itself fails a sweep that leaves a rejection unhandled", () => {
  const { status, stderr } = bun("test", "test", "./stray.js");
  expect(status).toBe(1);
  expect(String(stderr)).toContain("ECONNREFUSED");
});

test("a miss says how to record this file alone", async () => {
  const path = "cassettes/agent.test/agent-says-hello.yaml";
  await assertRemedy(await useCassette({ path }), "bun test ./agent.test.js");
});
