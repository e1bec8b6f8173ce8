import assert from "node:assert/strict";
import { rehearse, useCassette } from "@rehearse/kit/deno";
import { fakeModel } from "@rehearse/kit/fakes";
import { sweepFaults } from "@rehearse/kit/fuzz";
import {
  assertClosed,
  assertRemedy,
  sayHello,
  sweepCases,
} from "../../support/runner_cases.js";

const test = rehearse(Deno.test);

test("agent", async (t) => {
  let used: unknown;
  await t.step("says hello", async () => {
    const tape = used = await useCassette();
    assert.equal(await sayHello(tape.fetch), "Hello!");
  });
  await t.step("has its cassette closed", () => assertClosed(used));
});

for (
  const [name, run] of Object.entries(sweepCases({ fakeModel, sweepFaults }))
) {
  Deno.test(name, run);
}

test("a miss says how to record this file alone", async () => {
  const path = "cassettes/agent_test/agent-says-hello.yaml";
  await assertRemedy(
    await useCassette({ path }),
    "deno test --allow-all ./agent_test.ts",
  );
});
