import { type RunKey, runName } from "./checkpoints.ts";
import {
  checkCount,
  checkId,
  clockOf,
  type MemoryStoreOptions,
  need,
  type Table,
  toStore,
} from "./memory_store.ts";

/** The right to work on a run, live while `now < expiresAt`. */
export interface Lease extends RunKey {
  /** Who holds it. */
  owner: string;
  /** New for every claim of the run. With `owner`, it is all the authority there is. */
  token: string;
  /** When it was claimed, in milliseconds since 1970. */
  acquiredAt: number;
  /** The first instant at which it is no longer live. */
  expiresAt: number;
  /** The revision of the checkpoint that the owner last reported. */
  checkpointRevision?: number;
}

/** What a claim or renewal asks for. */
export interface LeaseTerms {
  /** How long from now the lease lasts. Positive. */
  durationMs: number;
  /** Replaces the lease's `checkpointRevision`, if given. */
  checkpointRevision?: number;
}

/** One temporary owner for each run. */
export interface LeaseStore {
  /** Takes the run. A live lease is a `conflict`, even for its owner. */
  claim(key: RunKey, terms: LeaseTerms & { owner: string }): Promise<Lease>;
  /** The live lease, if there is one. */
  current(key: RunKey): Promise<Lease | undefined>;
  /** Extends the live lease. Any other is a `conflict`. */
  renew(lease: Lease, terms: LeaseTerms): Promise<Lease>;
  /** Ends the lease. Another's live lease is a `conflict`; none is no error. */
  release(lease: Lease): Promise<void>;
}

/** Makes an empty {@linkcode LeaseStore} in memory. */
export function memoryLeaseStore(options: MemoryStoreOptions = {}): LeaseStore {
  return toStore(leaseTable(options));
}

/** Whether a caller's lease is the live one. */
export function holds(live: Lease | undefined, lease: Lease): live is Lease {
  return live !== undefined && live.token === lease.token &&
    live.owner === lease.owner;
}

/** The operations of {@linkcode memoryLeaseStore}. */
export function leaseTable(options: MemoryStoreOptions): Table<LeaseStore> {
  const clock = clockOf(options);
  const leases = new Map<string, Lease>();

  function current(key: RunKey): Lease | undefined {
    const stored = leases.get(runName(key));
    return stored && clock.now() < stored.expiresAt ? stored : undefined;
  }

  function grant(
    lease: Omit<Lease, "expiresAt">,
    terms: LeaseTerms,
    now: number,
  ): Lease {
    const granted: Lease = { ...lease, expiresAt: now + terms.durationMs };
    if (terms.checkpointRevision !== undefined) {
      granted.checkpointRevision = terms.checkpointRevision;
    }
    leases.set(runName(lease), granted);
    return granted;
  }

  return {
    current,
    claim({ workflow, runId }, { owner, ...terms }) {
      checkId(owner, "owner");
      checkCount(terms.durationMs, 1, "the claim's durationMs");
      const key = { workflow, runId };
      need(!current(key), "conflict", `run ${runName(key)} has a live lease`);
      const [token, now] = [crypto.randomUUID(), clock.now()];
      return grant({ ...key, owner, token, acquiredAt: now }, terms, now);
    },
    renew(lease, terms) {
      checkCount(terms.durationMs, 1, "the renewal's durationMs");
      const live = current(lease);
      need(holds(live, lease), "conflict", `run ${runName(lease)} is not held`);
      return grant(live, terms, clock.now());
    },
    release(lease) {
      const [name, live] = [runName(lease), current(lease)];
      if (live === undefined) return;
      need(holds(live, lease), "conflict", `run ${name} has another lease`);
      leases.delete(name);
    },
  };
}
