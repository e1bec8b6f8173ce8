import assert from "node:assert/strict";
import { fakeModel } from "../../fakes/mod.ts";
import { ask, findings } from "../../tests/support/sweep.ts";
import { sweepFaults } from "../mod.ts";

const silent = {
  setup: () => ({ ...fakeModel(["It is 31 C"]), said: [] }),
  async run(fetch, { subject }) {
    subject.said.push(await ask(fetch, "Madrid?").catch(() => ""));
  },
  faults: ["429"],
};

Deno.test("a run that returns nothing is refused where its result is judged", async () => {
  await assert.rejects(sweepFaults(silent), /nothing, so a wrong answer/);
  await assert.rejects(
    sweepFaults({
      ...silent,
      faults: ["emptyReply"],
      invariant: (_, { result }) => result !== "",
    }),
    /nothing, so the result that the invariant reads is always undefined/,
  );
});

Deno.test("a run needs no result if something else is judged", async () => {
  for (
    const more of [
      { invariant: ({ said }, { outcome }) => said.length === 1 && outcome },
      { equals: () => true },
      { faults: ["emptyReply"] },
      { run: async (fetch) => void await ask(fetch, "Madrid?") },
    ]
  ) assert.equal((await sweepFaults({ ...silent, ...more })).runs, 1);
});

Deno.test("what a run with no result fails is still reported", async () => {
  const invariant = ({ said }, { result }) => (result ?? said[0]) !== "";
  assert.deepEqual(await findings({ ...silent, invariant }), [
    "invariant 1:429",
  ]);
});

Deno.test("an invariant may copy a run, with or without a result", async () => {
  for (const run of [silent.run, (fetch) => ask(fetch, "Madrid?")]) {
    const log = [];
    const invariant = (_, run) => void log.push(structuredClone(run));
    await sweepFaults({ ...silent, run, invariant });
    assert.deepEqual(log.map((it) => it.case?.id), [undefined, "1:429"]);
  }
});
