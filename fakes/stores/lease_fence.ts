import {
  type Checkpoint,
  type CheckpointDraft,
  type CheckpointStore,
  checkpointTable,
  type CheckpointVersion,
  type RunKey,
  runName,
} from "./checkpoints.ts";
import { holds, type Lease, type LeaseStore, leaseTable } from "./leases.ts";
import { type MemoryStoreOptions, need, toStore } from "./memory_store.ts";

/**
 * Checkpoint writes that only a run's owner can make. Any lease but the live
 * one is `stale`, and one for another run is `invalid`.
 */
export interface LeaseFence {
  /** Checks the lease and saves, as one atomic step. */
  saveIfOwner(
    lease: Lease,
    draft: CheckpointDraft,
    expected?: CheckpointVersion,
  ): Promise<Checkpoint>;
  /** Checks the lease and deletes, as one atomic step. */
  deleteIfOwner(
    lease: Lease,
    key: RunKey,
    expected?: CheckpointVersion,
  ): Promise<void>;
}

/** A fence, with the two stores that it joins. */
export interface FencedStore {
  /** The checkpoints that the fence writes. */
  checkpoints: CheckpointStore;
  /** The leases that the fence checks. */
  leases: LeaseStore;
  /** The fence. */
  fence: LeaseFence;
}

/** Makes an empty {@linkcode FencedStore} in memory. */
export function memoryFencedStore(
  options: MemoryStoreOptions = {},
): FencedStore {
  const checkpoints = checkpointTable();
  const leases = leaseTable(options);

  function checkOwner(lease: Lease, key: RunKey): void {
    const name = runName(key);
    need(runName(lease) === name, "invalid", `the lease is not for ${name}`);
    const live = leases.current(lease);
    need(holds(live, lease), "stale", `the lease on ${name} is not live`);
  }

  return {
    checkpoints: toStore(checkpoints),
    leases: toStore(leases),
    fence: toStore<LeaseFence>({
      saveIfOwner(lease, draft, expected) {
        checkOwner(lease, draft);
        return checkpoints.save(draft, expected);
      },
      deleteIfOwner(lease, key, expected) {
        checkOwner(lease, key);
        checkpoints.delete(key, expected);
      },
    }),
  };
}
