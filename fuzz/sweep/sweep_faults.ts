import { withStrayErrors } from "../../internal/runtime/globals/stray_errors.ts";
import type { SweepOptions, SweepSubject } from "./options.ts";
import type { SweepReport } from "./report.ts";
import { requireEnd } from "./require_end.ts";

/** Unhandled errors belong to the whole process, so sweeps take turns. */
let turn: Promise<unknown> | undefined;

/**
 * Runs a scenario once cleanly, then once more for every fault at every point of
 * every request. Each time the agent must keep to the provider's rules and end.
 * After a fault of the network it must also give the clean result or reject.
 *
 * @param options The scenario, and how to judge it.
 * @returns What was run, if nothing failed.
 * @throws {SweepError} If a run sent an invalid request, gave a wrong result,
 * hung, left an error unhandled or a body open, broke the invariant, or failed
 * its follow-up.
 * @throws {Error} If the clean run fails, makes no request, or works only once;
 * if the runs share a history, or the follow-up has none; or if `run` returns
 * nothing where its result is what would be judged.
 *
 * @example An agent that takes a cut stream for a whole one
 * ```ts
 * import assert from "node:assert/strict";
 * import OpenAI from "openai";
 * import { fakeModel } from "@rehearse/kit/fakes";
 * import { sweepFaults } from "@rehearse/kit/fuzz";
 *
 * const sweep = sweepFaults({
 *   setup: () => fakeModel(["It is 31 C"]),
 *   faults: ["cut"],
 *   async run(fetch) {
 *     const stream = await new OpenAI({ fetch, apiKey: "unused" }).responses
 *       .create({ model: "gpt-5", input: "Madrid?", stream: true });
 *     let text = "";
 *     for await (const event of stream) {
 *       if (event.type === "response.output_text.delta") text += event.delta;
 *     }
 *     return text;
 *   },
 * });
 *
 * await assert.rejects(sweep, /rerun it: only: "1:cut@0"/);
 * ```
 */
export async function sweepFaults<Subject extends SweepSubject, Result>(
  options: SweepOptions<Subject, Result>,
): Promise<SweepReport> {
  const sweeping = Promise.resolve(turn).then(() =>
    withStrayErrors((strays) => {
      const end = requireEnd(strays);
      // Loaded only now, as every test file that imports the kit would pay for it.
      return import("./run_sweep.ts")
        .then(({ runSweep }) => runSweep(options, strays)).finally(end);
    })
  );
  turn = sweeping.catch(() => {});
  return await sweeping;
}
