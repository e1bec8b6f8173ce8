import {
  type AuditEvent,
  type AuditLogStore,
  storeDigest,
} from "@rehearse/kit/fakes";
import { named, need } from "../refusals.ts";
import { bodies, type Database, type Query } from "./database.ts";

const EVENTS = "SELECT body FROM audit_events WHERE stream = $1";

async function latest(
  query: Query,
  stream: string,
): Promise<AuditEvent | undefined> {
  return bodies<AuditEvent>(
    await query(`${EVENTS} ORDER BY sequence DESC LIMIT 1`, named(stream)),
  )[0];
}

/** An audit log in SQL. */
export function sqlAuditLogStore(db: Database): AuditLogStore {
  return {
    append: (stream, build) =>
      db.transaction(stream, async (query) => {
        const before = await latest(query, stream);
        const event = build(structuredClone(before));
        const { hash, ...hashed } = event;
        const body = JSON.stringify(event);
        need(event.schemaVersion === 1, "wrong-schema-version");
        need(event.stream === stream, "wrong-stream");
        need(event.sequence === (before?.sequence ?? 0) + 1, "wrong-sequence");
        need(event.previousHash === before?.hash, "wrong-link");
        need(hash === storeDigest(hashed), "wrong-hash");
        const inserted = await query(
          "INSERT INTO audit_events VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING RETURNING id",
          stream,
          event.sequence,
          named(event.id),
          body,
        );
        need(inserted.length === 1, "repeated-id");
        return JSON.parse(body);
      }),
    latest: (stream) => latest(db.query, stream),
    read: async (stream) =>
      bodies(await db.query(`${EVENTS} ORDER BY sequence`, named(stream))),
    async page(stream, { after, limit }) {
      need(after >= 0 && limit > 0, "invalid");
      return bodies(
        await db.query(
          `${EVENTS} AND sequence > $2 ORDER BY sequence LIMIT $3`,
          named(stream),
          after,
          limit,
        ),
      );
    },
  };
}
