import { type RunKey, StoreError } from "@rehearse/kit/fakes";
import type { Attempt, AttemptStore } from "@rehearse/kit/tck";

const IDENTITY = ["step", "worker", "leaseToken", "startedAt", "key"] as const;

/** A handle on attempts kept in memory. Handles on one array share them. */
export function arrayAttemptStore(rows: Attempt[]): AttemptStore {
  const of = ({ workflow, runId }: RunKey) =>
    rows.filter((row) => row.workflow === workflow && row.runId === runId);
  const find = (attempt: Attempt) =>
    of(attempt).find(({ id }) => id === attempt.id);
  const refuse = (kind: StoreError["kind"]) =>
    Promise.reject(new StoreError(kind));
  const list = (run: RunKey) =>
    Promise.resolve(
      structuredClone(of(run)).sort((a, b) =>
        a.startedAt - b.startedAt || a.step.localeCompare(b.step)
      ),
    );
  return {
    start(attempt) {
      if (attempt.id.trim() === "") return refuse("invalid");
      if (find(attempt)) return refuse("conflict");
      rows.push({ ...attempt });
      return Promise.resolve();
    },
    compareAndSet(next, expected) {
      const row = find(next);
      if (!row) return refuse("missing");
      if (IDENTITY.some((field) => row[field] !== next[field])) {
        return refuse("invalid");
      }
      if (row.status !== expected) return refuse("conflict");
      row.status = next.status;
      return Promise.resolve();
    },
    latest: async (run, step) =>
      (await list(run)).findLast((row) => row.step === step),
    list,
  };
}
