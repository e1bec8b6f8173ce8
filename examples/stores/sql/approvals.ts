import type { Approval, ApprovalStore } from "@rehearse/kit/fakes";
import { named, need } from "../refusals.ts";
import { type Database, table } from "./database.ts";

const approvals = table<Approval>("approvals");

/** Approvals in SQL. */
export function sqlApprovalStore(
  db: Database,
  now: () => number,
): ApprovalStore {
  return {
    create: (record) =>
      db.transaction(record.id, async (query) => {
        const { id, status, version, createdAt, expiresAt } = record;
        const later = [
          record.decidedBy,
          record.decidedAt,
          record.consumedBy,
          record.consumedAt,
        ];
        need(status === "pending" && version === 0, "invalid");
        need(later.every((field) => field === undefined), "invalid");
        need(createdAt <= now() && createdAt < expiresAt, "invalid");
        need(!await approvals.get(query, named(id)), "conflict");
        await approvals.put(query, id, record);
      }),
    get: async (id) => await approvals.get(db.query, named(id)),
    decide: (id, { status, actor, version }) =>
      db.transaction(id, async (query) => {
        const decidedBy = named(actor);
        const old = await approvals.get(query, named(id));
        const decidedAt = now();
        need(old, "missing");
        need(old.version === version, "conflict");
        need(old.status === "pending", "illegal-transition");
        const late = decidedAt >= old.expiresAt;
        need(late === (status === "timed-out"), "illegal-transition");
        return approvals.put(query, id, {
          ...old,
          status,
          version: 1,
          decidedBy,
          decidedAt,
        });
      }),
    consume: (id, { actor, token, version }) =>
      db.transaction(id, async (query) => {
        const consumedBy = named(actor);
        const old = await approvals.get(query, named(id));
        const consumedAt = now();
        need(old, "missing");
        need(old.token === token, "bad-token");
        if (old.consumedBy === actor && version === 1) {
          return { approval: old, replay: true };
        }
        need(old.status === "approved", "not-consumable");
        need(version === 1, "conflict");
        need(consumedAt < old.expiresAt, "not-consumable");
        const approval = await approvals.put(query, id, {
          ...old,
          status: "consumed",
          version: 2,
          consumedBy,
          consumedAt,
        });
        return { approval, replay: false };
      }),
  };
}
