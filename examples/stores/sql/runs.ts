import type {
  Checkpoint,
  CheckpointDraft,
  CheckpointStore,
  CheckpointVersion,
  FencedStore,
  Lease,
  LeaseStore,
  RunKey,
} from "@rehearse/kit/fakes";
import { runName } from "../encoding.ts";
import { named, need } from "../refusals.ts";
import { type Database, type Query, table } from "./database.ts";

const checkpoints = table<Checkpoint>("checkpoints");
const leases = table<Lease>("leases");

/** A run's checkpoint and lease share one lock, which makes the fence atomic. */
async function locked<T>(
  db: Database,
  key: RunKey,
  work: (query: Query) => Promise<T>,
): Promise<T> {
  return await db.transaction(runName(key), work);
}

async function match(
  query: Query,
  key: RunKey,
  expected?: CheckpointVersion,
): Promise<Checkpoint | undefined> {
  const old = await checkpoints.get(query, runName(key));
  need(
    old?.revision === expected?.revision &&
      old?.generation === expected?.generation,
    "conflict",
  );
  return old;
}

function write(
  query: Query,
  draft: CheckpointDraft,
  old?: Checkpoint,
): Promise<Checkpoint> {
  return checkpoints.put(query, runName(draft), {
    ...draft,
    revision: (old?.revision ?? 0) + 1,
    generation: old?.generation ?? crypto.randomUUID(),
  });
}

async function remove(
  query: Query,
  key: RunKey,
  expected?: CheckpointVersion,
): Promise<void> {
  if (expected) await match(query, key, expected);
  await checkpoints.delete(query, runName(key));
}

async function live(
  query: Query,
  key: RunKey,
  now: () => number,
): Promise<Lease | undefined> {
  const lease = await leases.get(query, runName(key));
  return lease && now() < lease.expiresAt ? lease : undefined;
}

function isSame(held: Lease | undefined, lease: Lease): held is Lease {
  return held?.token === lease.token && held.owner === lease.owner;
}

/** Checkpoints in SQL. */
export function sqlCheckpointStore(db: Database): CheckpointStore {
  const setRecovery = (
    key: RunKey,
    expected: CheckpointVersion,
    recovery?: Checkpoint["recovery"],
  ) =>
    locked(db, key, async (query) => {
      const old = (await match(query, key, expected))!;
      return write(query, { ...old, recovery }, old);
    });
  return {
    load: async (key) => await checkpoints.get(db.query, runName(key)),
    save: (draft, expected) =>
      locked(
        db,
        draft,
        async (query) =>
          write(query, draft, await match(query, draft, expected)),
      ),
    delete: (key, expected) =>
      locked(db, key, (query) => remove(query, key, expected)),
    requireRecovery: setRecovery,
    clearRecovery: (key, expected) => setRecovery(key, expected),
  };
}

/** Leases in SQL. */
export function sqlLeaseStore(db: Database, now: () => number): LeaseStore {
  return {
    current: (key) => live(db.query, key, now),
    claim: ({ workflow, runId }, { owner, durationMs, checkpointRevision }) =>
      locked(db, { workflow, runId }, async (query) => {
        const key = { workflow, runId };
        need(named(owner) && durationMs > 0, "invalid");
        need(!await live(query, key, now), "conflict");
        const [token, acquiredAt] = [crypto.randomUUID(), now()];
        const expiresAt = acquiredAt + durationMs;
        return leases.put(query, runName(key), {
          ...key,
          owner,
          token,
          acquiredAt,
          expiresAt,
          checkpointRevision,
        });
      }),
    renew: (lease, { durationMs, checkpointRevision }) =>
      locked(db, lease, async (query) => {
        need(durationMs > 0, "invalid");
        const held = await live(query, lease, now);
        need(isSame(held, lease), "conflict");
        return leases.put(query, runName(lease), {
          ...held,
          expiresAt: now() + durationMs,
          checkpointRevision: checkpointRevision ?? held.checkpointRevision,
        });
      }),
    release: (lease) =>
      locked(db, lease, async (query) => {
        const held = await live(query, lease, now);
        if (!held) return;
        need(isSame(held, lease), "conflict");
        await leases.delete(query, runName(lease));
      }),
  };
}

/** Checkpoints, leases and the fence between them, in SQL. */
export function sqlFencedStore(db: Database, now: () => number): FencedStore {
  const asOwner = <T>(
    lease: Lease,
    key: RunKey,
    work: (query: Query) => Promise<T>,
  ) =>
    locked(db, key, async (query) => {
      need(runName(lease) === runName(key), "invalid");
      need(isSame(await live(query, key, now), lease), "stale");
      return work(query);
    });
  return {
    checkpoints: sqlCheckpointStore(db),
    leases: sqlLeaseStore(db, now),
    fence: {
      saveIfOwner: (lease, draft, expected) =>
        asOwner(
          lease,
          draft,
          async (query) =>
            write(query, draft, await match(query, draft, expected)),
        ),
      deleteIfOwner: (lease, key, expected) =>
        asOwner(lease, key, (query) => remove(query, key, expected)),
    },
  };
}
