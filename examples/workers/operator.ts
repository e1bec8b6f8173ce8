// What is done to runs from outside any worker.
import { type Checkpoint, type RunKey, StoreError } from "@rehearse/kit/fakes";
import type {
  RecoveryDecision,
  Submission,
  WorkerStores,
} from "@rehearse/kit/tck";

/** Creates a run. Its payload is the number of steps that it has done. */
export async function submit(
  { checkpoints }: WorkerStores,
  { version, ...run }: Submission,
): Promise<void> {
  const metadata = { version: version ?? null };
  const now = Date.now();
  await checkpoints.save({
    ...run,
    payload: 0,
    metadata,
    createdAt: now,
    updatedAt: now,
  });
}

/** Unparks a run, and allows its one uncertain attempt to be repeated. */
export async function retry(
  stores: WorkerStores,
  run: RunKey,
  { expected, reason }: RecoveryDecision,
): Promise<void> {
  const { recovery, ...draft } = await loadParked(stores, run);
  const metadata = {
    ...draft.metadata,
    retried: recovery?.attempt ?? null,
    reason,
  };
  await stores.checkpoints.save({ ...draft, metadata }, expected);
}

/** Gives a parked run up. Its attempts stay on record. */
export async function abandon(
  stores: WorkerStores,
  run: RunKey,
  { expected }: RecoveryDecision,
): Promise<void> {
  await loadParked(stores, run);
  await stores.checkpoints.delete(run, expected);
}

async function loadParked(
  { checkpoints }: WorkerStores,
  run: RunKey,
): Promise<Checkpoint> {
  const checkpoint = await checkpoints.load(run);
  if (!checkpoint) throw new StoreError("missing");
  if (!checkpoint.recovery) throw new StoreError("illegal-transition");
  return checkpoint;
}
