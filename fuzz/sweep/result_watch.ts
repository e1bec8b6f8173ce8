import type { CaseRun } from "./judge.ts";
import type { SweepOptions, SweepRun, SweepSubject } from "./options.ts";
import { needsCleanResult } from "./plan.ts";
import { replyOf } from "./reply_of.ts";
import type { SweepTrial } from "./trial.ts";

/** Sees whether a sweep rests on a result that `run` never gives. */
export class ResultWatch<Subject extends SweepSubject, Result> {
  /** The user's own, which it watches. */
  readonly invariant: SweepOptions<Subject, Result>["invariant"];
  readonly #hasOwnCheck: boolean;
  #isRead = false;

  constructor({ invariant, equals, followUp }: SweepOptions<Subject, Result>) {
    this.#hasOwnCheck = (invariant ?? equals ?? followUp) !== undefined;
    this.invariant = invariant &&
      ((subject, run) => invariant(subject, this.#watched(run)));
  }

  #watched(run: SweepRun<Result>): SweepRun<Result> {
    if (run.outcome === "rejected" || run.result !== undefined) return run;
    return Object.defineProperty({ ...run }, "result", {
      // To copy or log a run is not to judge its result.
      enumerable: false,
      get: () => void (this.#isRead = true),
    });
  }

  /**
   * Refuses a sweep whose runs dropped the model's reply. One that is judged by
   * what it leaves on the subject needs no result.
   */
  check({ run, sent }: SweepTrial<Result>, runs: readonly CaseRun[]): void {
    const isEmpty = run!.result === undefined && sent.some(replyOf) &&
      !runs.some(({ ending }) => ending === "differed");
    const isCompared = !this.#hasOwnCheck &&
      runs.some(({ plan, ending }) =>
        ending === "recovered" && needsCleanResult(plan)
      );
    if (!isEmpty || !(this.#isRead || isCompared)) return;
    throw new Error(
      "Cannot sweep faults: run returned nothing, so " +
        (this.#isRead
          ? "the result that the invariant reads is always undefined\n"
          : "a wrong answer would pass for the right one\n") +
        "Return the agent's answer from run, or judge it by an invariant on the subject alone",
    );
  }
}
