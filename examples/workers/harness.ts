import { memoryFencedStore } from "@rehearse/kit/fakes";
import type { Attempt, WorkerHarness } from "@rehearse/kit/tck";
import { arrayAttemptStore } from "./attempts.ts";
import { abandon, retry, submit } from "./operator.ts";
import { ReferenceWorker } from "./worker.ts";

/** Joins the reference worker to the contract. */
export const harness: WorkerHarness<ReferenceWorker> = {
  name: "reference worker",
  open({ clock }) {
    const fenced = memoryFencedStore({ clock });
    const rows: Attempt[] = [];
    const handle = () => ({ ...fenced, attempts: arrayAttemptStore(rows) });
    return [handle(), handle()];
  },
  create: (context) => new ReferenceWorker(context),
  crash: (worker) => worker.crash(),
  submit,
  retry,
  abandon,
};
