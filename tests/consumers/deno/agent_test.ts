import assert from "node:assert/strict";
import { fakeModel } from "@rehearse/kit/fakes";
import { sweepFaults } from "@rehearse/kit/fuzz";
import {
  assertClosed,
  sayHello,
  sweepCases,
} from "../../support/runner_cases.js";
import { cassetteFor } from "./cassette.ts";

Deno.test("agent", async (t) => {
  let used: unknown;
  await t.step("says hello", async (t) => {
    await using tape = used = await cassetteFor(t);
    assert.equal(await sayHello(tape.fetch), "Hello!");
  });
  await t.step("has its cassette closed", () => assertClosed(used));
});

for (
  const [name, run] of Object.entries(sweepCases({ fakeModel, sweepFaults }))
) {
  Deno.test(name, run);
}
