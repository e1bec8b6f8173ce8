import type { OutboxRecord, OutboxStore } from "@rehearse/kit/fakes";
import { named, need } from "../refusals.ts";
import { bodies, type Database, table } from "./database.ts";

const outbox = table<OutboxRecord>("outbox", (record) => ({
  event_key: record.eventKey,
  status: record.status,
  deadline_at: record.deadlineAt ?? null,
}));

/** An outbox in SQL. */
export function sqlOutboxStore(db: Database, now: () => number): OutboxStore {
  const select = async (where: string, value: string | number, limit: number) =>
    bodies<OutboxRecord>(
      await db.query(
        `SELECT body FROM outbox WHERE ${where} LIMIT $2`,
        value,
        Math.max(limit, 0),
      ),
    );

  function move(
    id: string,
    allowed: (old: OutboxRecord) => boolean,
    changes: (old: OutboxRecord) => Partial<OutboxRecord>,
  ): Promise<OutboxRecord> {
    return db.transaction(id, async (query) => {
      const old = await outbox.get(query, named(id));
      need(old, "missing");
      need(allowed(old), "conflict");
      const { owner: _, deadlineAt: __, error: ___, ...lasting } = old;
      return outbox.put(query, id, { ...lasting, ...changes(old) });
    });
  }

  return {
    async append(record) {
      const { id, eventKey, status, attempt, owner, deadlineAt, error } =
        record;
      need(status === "prepared" && attempt === 0, "invalid");
      need((owner ?? deadlineAt ?? error) === undefined, "invalid");
      // The two unique indexes decide, so no lock of a shared name is needed.
      const inserted = await db.transaction(id, (query) =>
        query(
          `INSERT INTO outbox (id, event_key, status, body) VALUES ($1, $2, $3, $4)
           ON CONFLICT DO NOTHING RETURNING id`,
          named(id),
          named(eventKey),
          status,
          JSON.stringify(record),
        ));
      need(inserted.length === 1, "conflict");
    },
    get: async (id) => await outbox.get(db.query, named(id)),
    findByEventKey: async (key) =>
      (await select("event_key = $1", named(key), 1))[0],
    markReady: (id) =>
      move(
        id,
        (old) => old.status === "prepared",
        () => ({ status: "pending" }),
      ),
    async claim(id, { owner, durationMs }) {
      need(named(owner) && durationMs > 0, "invalid");
      return await move(
        id,
        ({ status, deadlineAt = Infinity }) =>
          status === "pending" || status === "retryable" || deadlineAt < now(),
        ({ attempt }) => ({
          status: "sending",
          attempt: attempt + 1,
          owner,
          deadlineAt: now() + durationMs,
        }),
      );
    },
    markSent: (id, attempt) =>
      move(
        id,
        (old) => old.status === "sending" && old.attempt === attempt,
        () => ({ status: "sent" }),
      ),
    markFailed: (id, attempt, { error, retry }) =>
      move(
        id,
        (old) =>
          old.attempt === attempt &&
          (old.status === "sending" || old.status === "prepared" && !retry),
        () => ({ status: retry ? "retryable" : "failed", error }),
      ),
    listByStatus: (status, limit) => select("status = $1", status, limit),
    listExpiredClaims: (limit) => select("deadline_at < $1", now(), limit),
  };
}
