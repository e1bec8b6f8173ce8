import assert from "node:assert/strict";
import { caseOf, inMemory, KITS } from "./kits.ts";
import { mutate } from "./mutate.ts";
import { RULE_BUGS } from "./rule_bugs.ts";

for (const [kit, [contract, store]] of Object.entries(KITS)) {
  const casesOn = async (edits) =>
    contract(inMemory((await mutate(`${kit}.ts`, edits))[store]));

  Deno.test(`${kit}: every case but the races has a bug to catch`, async () => {
    const cases = await casesOn(["no such refusal"]);
    const covered = Object.keys(RULE_BUGS[kit]).map((start) =>
      caseOf(cases, start).id
    );
    assert.deepEqual(
      covered.sort(),
      cases.map(({ id }) => id).filter((id) => !id.startsWith("race")).sort(),
    );
    // So it is the bugs that fail the cases, and not the way they are loaded.
    await cases[0].run();
  });

  for (const [start, bugs] of Object.entries(RULE_BUGS[kit])) {
    Deno.test(`${kit}: "${start}…" catches its bugs`, async () => {
      for (const edits of bugs) {
        // A crash would be a slip in the edit, not a bug that was caught.
        await assert.rejects(
          caseOf(await casesOn(edits), start).run,
          /\n {2}expected/,
          `missed: ${edits.join(" → ")}`,
        );
      }
    });
  }
}
