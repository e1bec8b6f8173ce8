import {
  type Continuation,
  type ContinuationStore,
  storeDigest,
} from "@rehearse/kit/fakes";
import { named, need } from "../refusals.ts";
import { bodies, type Database, type Query, table } from "./database.ts";

const records = table<Continuation>("continuations", (record) => ({
  status: record.status,
  expires_at: record.expiresAt,
  claimed_at: record.claimedAt ?? null,
}));
const held = table<string>("continuation_arguments");
/** One lock for all, as a sweep changes many records. */
const LOCK = "continuations";

/** Continuations in SQL. */
export function sqlContinuationStore(
  db: Database,
  now: () => number,
): ContinuationStore {
  const overdue = (r: Continuation) =>
    r.status === "pending" && r.expiresAt <= now();

  async function end(
    query: Query,
    old: Continuation,
    changes: Partial<Continuation>,
  ): Promise<Continuation> {
    await held.delete(query, old.id);
    return records.put(query, old.id, {
      ...old,
      ...changes,
      version: old.version + 1,
      endedAt: now(),
    });
  }

  function change<T>(
    id: string,
    work: (query: Query, old: Continuation) => Promise<T>,
  ): Promise<T> {
    return db.transaction(LOCK, async (query) => {
      const old = await records.get(query, named(id));
      need(old, "missing");
      return work(query, old);
    });
  }

  /** Commits a due expiry first: a refusal would roll it back with the rest. */
  async function changeUnexpired<T>(
    id: string,
    refusal: "not-claimable" | "conflict",
    work: (query: Query, old: Continuation) => Promise<T>,
  ): Promise<T> {
    const result = await change(id, async (query, old) => {
      if (overdue(old)) await end(query, old, { status: "expired" });
      else if (old.status !== "expired") return work(query, old);
    });
    need(result, refusal);
    return result;
  }

  return {
    create: (record, args) =>
      db.transaction(LOCK, async (query) => {
        const { id, claimedBy, claimedAt, endedAt, cancelledBy, reason } =
          record;
        const lifeMs = record.expiresAt - now();
        need(record.status === "pending" && record.version === 0, "invalid");
        need(
          [claimedBy, claimedAt, endedAt, cancelledBy, reason].every((field) =>
            field === undefined
          ),
          "invalid",
        );
        need(record.digest === storeDigest(args), "invalid");
        need(lifeMs > 0 && lifeMs <= 24 * 60 * 60 * 1000, "invalid");
        need(!await records.get(query, named(id)), "conflict");
        await records.put(query, id, record);
        await held.put(query, id, args);
      }),
    async get(id) {
      const seen = await records.get(db.query, named(id));
      if (!seen || !overdue(seen)) return seen;
      return change(
        id,
        async (query, old) =>
          overdue(old) ? await end(query, old, { status: "expired" }) : old,
      );
    },
    claim: (id, { actor, version }) =>
      changeUnexpired(id, "not-claimable", async (query, old) => {
        need(old.version === version, "conflict");
        need(old.status === "pending", "not-claimable");
        const claim = { version: 1, claimedBy: named(actor), claimedAt: now() };
        return {
          continuation: await records.put(query, id, {
            ...old,
            ...claim,
            status: "claimed",
          }),
          args: (await held.get(query, id))!,
        };
      }),
    complete: (id, { actor, version }) =>
      change(id, (query, old) => {
        need(old.version === version, "conflict");
        need(
          old.status === "claimed" && old.claimedBy === actor,
          "illegal-transition",
        );
        return end(query, old, { status: "completed" });
      }),
    cancel: (id, version) =>
      changeUnexpired(id, "conflict", (query, old) => {
        need(old.version === version && old.status === "pending", "conflict");
        return end(query, old, { status: "cancelled" });
      }),
    expire: (id, version) =>
      change(id, (query, old) => {
        need(old.version === version && overdue(old), "conflict");
        return end(query, old, { status: "expired" });
      }),
    sweep: () =>
      db.transaction(LOCK, async (query) => {
        const due = bodies<Continuation>(
          await query(
            "SELECT body FROM continuations WHERE status = 'pending' AND expires_at <= $1",
            now(),
          ),
        );
        for (const old of due) await end(query, old, { status: "expired" });
        return due.length;
      }),
    async findStaleClaims(cutoff, limit) {
      need(limit > 0, "invalid");
      return bodies(
        await db.query(
          `SELECT body FROM continuations WHERE status = 'claimed' AND claimed_at <= $1
         ORDER BY claimed_at, id LIMIT $2`,
          cutoff,
          limit,
        ),
      );
    },
    forceCancel: (id, { actor, reason, version }) =>
      change(id, (query, old) => {
        need(old.version === version, "conflict");
        need(old.status === "claimed", "illegal-transition");
        return end(query, old, {
          status: "cancelled-unknown",
          cancelledBy: named(actor),
          reason,
        });
      }),
  };
}
