import type { Database, Hook, Query } from "./database.ts";

/** What is used of a `pg` client. */
interface Client {
  query(
    sql: string,
    values?: unknown[],
  ): Promise<{ rows: Record<string, string>[] }>;
}

/** What is used of a `pg` pool. */
export interface Pool extends Client {
  connect(): Promise<Client & { release(): void }>;
}

/**
 * A pool of connections to PostgreSQL. Its locks are advisory ones, because
 * `FOR UPDATE` cannot lock a row that does not exist yet.
 */
export function postgresDatabase(pool: Pool, beforeQuery?: Hook): Database {
  const through = (client: Client): Query => async (sql, ...values) => {
    await beforeQuery?.();
    return (await client.query(sql, values)).rows;
  };
  return {
    query: through(pool),
    async transaction(lock, work) {
      const client = await pool.connect();
      try {
        await client.query("BEGIN");
        await client.query(
          "SELECT pg_advisory_xact_lock(hashtextextended($1, 0))",
          [JSON.stringify(lock)],
        );
        const result = await work(through(client));
        await client.query("COMMIT");
        return result;
      } catch (error) {
        await client.query("ROLLBACK");
        throw error;
      } finally {
        client.release();
      }
    },
  };
}
