import assert from "node:assert/strict";
import { describe, test as nodeTest } from "node:test";
import { fakeModel } from "@rehearse/kit/fakes";
import { sweepFaults } from "@rehearse/kit/fuzz";
import { rehearse, useCassette } from "@rehearse/kit/node";
import {
  assertClosed,
  assertRemedy,
  sayHello,
  sweepCases,
} from "../../support/runner_cases.js";

const test = rehearse(nodeTest);

describe("agent", () => {
  let used;
  test("says hello", async () => {
    const tape = used = await useCassette();
    assert.equal(await sayHello(tape.fetch), "Hello!");
  });
  test("has its cassette closed", () => assertClosed(used));
});

const cases = sweepCases({ fakeModel, sweepFaults });
for (const [name, run] of Object.entries(cases)) test(name, run);

test("a miss says how to record this file alone", async () => {
  const path = "cassettes/agent.test/agent-says-hello.yaml";
  await assertRemedy(
    await useCassette({ path }),
    "node --test ./agent.test.js",
  );
});
