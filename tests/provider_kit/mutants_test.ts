import assert from "node:assert/strict";
import { harness } from "../../examples/provider/harness.ts";
import { runTogether } from "../../scripts/scoreboard/run_together.ts";
import { providerContract } from "@rehearse/kit/tck";
import { MUTANTS } from "./mutants.ts";
import { mutate } from "./mutate.ts";

const ids = providerContract(harness).map(({ id }) => id);
const mutantOf = (id) => MUTANTS[id] ?? MUTANTS[id.replace(/, streamed$/, "")];

/** The two cases that the reference's own harness skips. */
const HARNESS = {
  "settings: topK reaches the wire": {
    protocol: {
      text: () => ({ choices: [{ finish_reason: "stop" }] }),
      error: String,
    },
    capabilities: [],
    settings: ["topK"],
  },
  "policy: keep-alives put off an idle timeout": {
    policy: { timeout: "idle" },
  },
};

Deno.test("every case has a mutant, and every mutant a case", () => {
  assert.deepEqual(ids.filter((id) => !mutantOf(id)), []);
  assert.deepEqual(Object.keys(MUTANTS).filter((id) => !ids.includes(id)), []);
});

Deno.test("every case catches its mutant, for the right reason", async () => {
  const [quick, waiting] = [[], []];
  for (const id of ids) {
    const [reason, ...edits] = mutantOf(id);
    const make = await mutate(edits);
    // Only a mutant that hangs or holds a body is worth not waiting for.
    const waits = /hung|read to its end/.test(reason.source);
    (waits ? waiting : quick).push(
      providerContract({
        ...harness,
        ...HARNESS[id],
        timeoutMs: waits ? 1500 : 30_000,
        create: (context) => make({ ...context, idle: id in HARNESS }),
      }).find((found) => found.id === id),
    );
  }
  const results = [
    ...await runTogether(quick, 8),
    ...await runTogether(waiting, waiting.length),
  ];
  const escaped = results.filter((
    { id, status, message },
  ) =>
    status !== "failed" || !mutantOf(id)[0].test(`${message.split("\n")[0]}\n`)
  );
  assert.deepEqual(escaped, []);
});
