import type { DatabaseSync } from "node:sqlite";
import { setImmediate } from "node:timers/promises";
import type { Database, Hook, Query } from "./database.ts";

/** One connection to a SQLite file in WAL mode. Every writer locks the file. */
export function sqliteDatabase(
  connection: DatabaseSync,
  beforeQuery?: Hook,
): Database {
  const query: Query = async (sql, ...values) => {
    await beforeQuery?.();
    const numbered = Object.fromEntries(values.map((v, i) => [`$${i + 1}`, v]));
    return connection.prepare(sql).all(numbered) as Record<string, string>[];
  };

  // A connection has one transaction at a time, so its users take turns.
  let last: Promise<unknown> = Promise.resolve();
  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  }

  // SQLite's own busy timeout would block the thread that holds the lock.
  async function begin(): Promise<void> {
    for (;; await setImmediate()) {
      try {
        return connection.exec("BEGIN IMMEDIATE");
      } catch (error) {
        if (!String(error).includes("database is locked")) throw error;
      }
    }
  }

  return {
    query: (...statement) => inTurn(() => query(...statement)),
    transaction: (_lock, work) =>
      inTurn(async () => {
        await begin();
        try {
          const result = await work(query);
          connection.exec("COMMIT");
          return result;
        } catch (error) {
          connection.exec("ROLLBACK");
          throw error;
        }
      }),
  };
}
