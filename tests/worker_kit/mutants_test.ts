import assert from "node:assert/strict";
import process from "node:process";
import { runCases, workerContract } from "@rehearse/kit/tck";
import { harness } from "../../examples/workers/harness.ts";
import { MUTANTS } from "./mutants.ts";
import { mutate } from "./mutate.ts";

const REPEATS = Number(process.env.REPEATS ?? 1);

Deno.test("every case of the worker contract has a broken worker", () => {
  assert.deepEqual(
    [...new Set(MUTANTS.map(({ id }) => id))],
    workerContract(harness).map(({ id }) => id),
  );
});

Deno.test("the reference worker passes when it is loaded as the broken ones are", async () => {
  const cases = workerContract(await mutate());
  for (let i = 0; i < REPEATS; i++) {
    const results = await runCases(cases);
    assert.deepEqual(results.filter(({ status }) => status !== "passed"), []);
  }
});

for (const { id, says, edits } of MUTANTS) {
  Deno.test(`a broken worker fails "${id}" on ${says}`, async () => {
    const { run } = workerContract(await mutate(...edits))
      .find((found) => found.id === id);
    for (let i = 0; i < REPEATS; i++) {
      await assert.rejects(run(), ({ message }) => {
        const [headline] = message.split("\n");
        assert.ok(
          /^Expected /.test(headline) && headline.includes(says),
          message,
        );
        return true;
      });
    }
  });
}
