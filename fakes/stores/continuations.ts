import { storeDigest } from "./digest.ts";
import {
  checkCount,
  checkFree,
  checkId,
  checkVersion,
  clockOf,
  find,
  type MemoryStoreOptions,
  need,
  toStore,
} from "./memory_store.ts";

/** A tool call that waits to be run. Its arguments are kept apart. */
export interface Continuation {
  /** Unique in the store. */
  id: string;
  /** The tool's name. */
  tool: string;
  /** The `storeDigest()` of the arguments. */
  digest: string;
  /** `cancelled-unknown` means that the tool may or may not have run. */
  status:
    | "pending"
    | "claimed"
    | "cancelled"
    | "expired"
    | "completed"
    | "cancelled-unknown";
  /** 0, then one more for each change. */
  version: number;
  /** The first instant at which it is too late: within 24 hours of creation. */
  expiresAt: number;
  /** Who claimed it. */
  claimedBy?: string;
  /** When they claimed it, in milliseconds since 1970. */
  claimedAt?: number;
  /** When it was completed, cancelled in either way, or found expired. */
  endedAt?: number;
  /** Who forced its cancellation. */
  cancelledBy?: string;
  /** Why they forced it. */
  reason?: string;
}

/**
 * Releases a call's arguments at most once. `get`, `claim` and `cancel` store
 * the expiry of an overdue pending record, even when they then refuse.
 */
export interface ContinuationStore {
  /** Stores a pending continuation at version 0, with its arguments. */
  create(continuation: Continuation, args: string): Promise<void>;
  /** The continuation, if there is one. */
  get(id: string): Promise<Continuation | undefined>;
  /** Takes a pending continuation, and is the only way to its arguments. */
  claim(
    id: string,
    by: { actor: string; version: number },
  ): Promise<{ continuation: Continuation; args: string }>;
  /** Ends a claim. Only its claimant may. */
  complete(
    id: string,
    by: { actor: string; version: number },
  ): Promise<Continuation>;
  /** Cancels a pending continuation. */
  cancel(id: string, version: number): Promise<Continuation>;
  /** Expires an overdue pending continuation. */
  expire(id: string, version: number): Promise<Continuation>;
  /** Expires all that are pending and overdue, and counts them. */
  sweep(): Promise<number>;
  /** Open claims made up to and at `cutoff`, by claim time and then id. */
  findStaleClaims(cutoff: number, limit: number): Promise<Continuation[]>;
  /** Ends a claim whose outcome nobody knows. */
  forceCancel(
    id: string,
    by: { actor: string; reason: string; version: number },
  ): Promise<Continuation>;
}

const MAX_LIFE_MS = 24 * 60 * 60 * 1000;

/** Makes an empty {@linkcode ContinuationStore} in memory. */
export function memoryContinuationStore(
  options: MemoryStoreOptions = {},
): ContinuationStore {
  const clock = clockOf(options);
  const records = new Map<string, Continuation>();
  const held = new Map<string, string>();

  function end(
    record: Continuation,
    fields: Partial<Continuation>,
  ): Continuation {
    held.delete(record.id);
    record.version++;
    return Object.assign(record, fields, { endedAt: clock.now() });
  }

  /** Stores the expiry if it is due, and says whether it was. */
  function lapse(record: Continuation): boolean {
    const due = record.status === "pending" && clock.now() >= record.expiresAt;
    if (due) end(record, { status: "expired" });
    return due;
  }

  function findClaimed(id: string, version: number): Continuation {
    const claimed = find(records, id);
    checkVersion(claimed.version, version);
    const { status } = claimed;
    need(status === "claimed", "illegal-transition", `it is ${status}`);
    return claimed;
  }

  return toStore<ContinuationStore>({
    create(record, args) {
      const lifeMs = record.expiresAt - clock.now();
      checkId(record.id);
      need(record.status === "pending", "invalid", "a new record is pending");
      need(record.version === 0, "invalid", "a new record has version 0");
      const later = record.claimedBy ?? record.claimedAt ?? record.endedAt ??
        record.cancelledBy ?? record.reason;
      need(later === undefined, "invalid", "it has fields of a later stage");
      need(
        record.digest === storeDigest(args),
        "invalid",
        "the digest differs",
      );
      need(lifeMs > 0, "invalid", "expiresAt must be in the future");
      need(lifeMs <= MAX_LIFE_MS, "invalid", "expiresAt is over 24 hours away");
      checkFree(records, record.id);
      records.set(record.id, record);
      held.set(record.id, args);
    },
    get(id) {
      const found = records.get(checkId(id));
      if (found) lapse(found);
      return found;
    },
    claim(id, { actor, version }) {
      checkId(actor, "the claimant");
      const continuation = find(records, id);
      lapse(continuation);
      const { status } = continuation;
      if (status !== "expired") checkVersion(continuation.version, version);
      need(status === "pending", "not-claimable", `it is ${status}`);
      const claim = { version: 1, claimedBy: actor, claimedAt: clock.now() };
      Object.assign(continuation, claim, { status: "claimed" });
      return { continuation, args: held.get(id)! };
    },
    complete(id, { actor, version }) {
      const record = findClaimed(id, version);
      const own = record.claimedBy === actor;
      need(own, "illegal-transition", "another actor claimed it");
      return end(record, { status: "completed" });
    },
    cancel(id, version) {
      const target = find(records, id);
      lapse(target);
      checkVersion(target.version, version);
      need(target.status === "pending", "conflict", `it is ${target.status}`);
      return end(target, { status: "cancelled" });
    },
    expire(id, version) {
      const record = find(records, id);
      checkVersion(record.version, version);
      need(lapse(record), "conflict", "it is not both pending and overdue");
      return record;
    },
    sweep: () => [...records.values()].filter(lapse).length,
    findStaleClaims(cutoff, limit) {
      checkCount(limit, 1, "limit");
      return [...records.values()]
        .filter((r) => r.status === "claimed" && r.claimedAt! <= cutoff)
        .sort((a, b) => a.claimedAt! - b.claimedAt! || (a.id < b.id ? -1 : 1))
        .slice(0, limit);
    },
    forceCancel: (id, { actor, reason, version }) =>
      end(findClaimed(id, version), {
        status: "cancelled-unknown",
        cancelledBy: checkId(actor, "the cancelling actor"),
        reason,
      }),
  });
}
