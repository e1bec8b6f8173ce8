import type { ChatMemoryStore } from "@rehearse/kit/fakes";
import { decodeMessage, encodeMessage } from "../encoding.ts";
import { named, need } from "../refusals.ts";
import type { Database } from "./database.ts";

/** Chat memory in SQL. */
export function sqlChatStore(db: Database, now: () => number): ChatMemoryStore {
  return {
    append: (id, messages) =>
      db.transaction(id, async (query) => {
        named(id);
        if (messages.length === 0) return;
        await query(
          `INSERT INTO conversations VALUES ($1, $2)
           ON CONFLICT (id) DO UPDATE SET active_at = excluded.active_at`,
          id,
          now(),
        );
        for (const message of messages) {
          await query(
            `INSERT INTO messages
             SELECT $1, coalesce(max(position), 0) + 1, $2 FROM messages WHERE conversation = $1`,
            id,
            encodeMessage(message),
          );
        }
      }),
    async read(id) {
      const rows = await db.query(
        "SELECT body FROM messages WHERE conversation = $1 ORDER BY position",
        named(id),
      );
      return rows.map(({ body }) => decodeMessage(body));
    },
    delete: (id) =>
      db.transaction(id, async (query) => {
        await query("DELETE FROM messages WHERE conversation = $1", named(id));
        await query("DELETE FROM conversations WHERE id = $1", id);
      }),
    async list({ limit, offset }) {
      need(limit > 0 && offset >= 0, "invalid");
      const rows = await db.query(
        "SELECT id FROM conversations ORDER BY active_at DESC, id LIMIT $1 OFFSET $2",
        limit,
        offset,
      );
      return rows.map(({ id }) => id);
    },
  };
}
