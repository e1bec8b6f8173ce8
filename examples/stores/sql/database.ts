/** Runs one statement, whose parameters are `$1`, `$2` and so on. */
export type Query = (
  sql: string,
  ...values: (string | number | null)[]
) => Promise<Record<string, string>[]>;

/** What the SQL stores need of SQLite or PostgreSQL. */
export interface Database {
  query: Query;
  /** Runs a transaction that excludes all others with the same lock's name. */
  transaction<T>(lock: string, work: (query: Query) => Promise<T>): Promise<T>;
}

/** Called before each statement. Tests give the kit's `interleave()`. */
export type Hook = () => Promise<void>;

/**
 * The tables. A record is JSON in `body`, beside the columns that are searched.
 * It is `text`, as PostgreSQL's `jsonb` cannot hold U+0000.
 */
export const TABLES: Record<string, string> = {
  approvals: "id text PRIMARY KEY, body text",
  checkpoints: "id text PRIMARY KEY, body text",
  leases: "id text PRIMARY KEY, body text",
  continuations:
    "id text PRIMARY KEY, body text, status text, expires_at bigint, claimed_at bigint",
  continuation_arguments: "id text PRIMARY KEY, body text",
  suspensions: "id text PRIMARY KEY, body text",
  suspended_messages: "id text PRIMARY KEY, body text",
  outbox:
    "id text PRIMARY KEY, body text, event_key text UNIQUE, status text, deadline_at bigint",
  audit_events:
    "stream text, sequence bigint, id text, body text, PRIMARY KEY (stream, sequence), UNIQUE (stream, id)",
  conversations: "id text PRIMARY KEY, active_at bigint",
  messages:
    "conversation text, position bigint, body text, PRIMARY KEY (conversation, position)",
};

/** The statements that create the tables. */
export const SCHEMA: string = Object.entries(TABLES)
  .map(([name, columns]) => `CREATE TABLE ${name} (${columns});`).join("\n");

/** The records in the `body` column of some rows. */
export function bodies<T>(rows: Record<string, string>[]): T[] {
  return rows.map(({ body }) => JSON.parse(body));
}

/** A table of records by id. */
export interface Table<T> {
  get(query: Query, id: string): Promise<T | undefined>;
  put(query: Query, id: string, record: T): Promise<T>;
  delete(query: Query, id: string): Promise<void>;
}

/** Reads and writes one of the tables that have an `id` and a `body`. */
export function table<T>(
  name: string,
  columnsOf: (record: T) => Record<string, string | number | null> = () => ({}),
): Table<T> {
  return {
    get: async (query, id) =>
      bodies<T>(await query(`SELECT body FROM ${name} WHERE id = $1`, id))[0],
    async put(query, id, record) {
      const row = { id, body: JSON.stringify(record), ...columnsOf(record) };
      const columns = Object.keys(row);
      await query(
        `INSERT INTO ${name} (${columns}) VALUES (${
          columns.map((_, i) => `$${i + 1}`)
        })
         ON CONFLICT (id) DO UPDATE SET ${
          columns.slice(1).map((c) => `${c} = excluded.${c}`)
        }`,
        ...Object.values(row),
      );
      return JSON.parse(row.body);
    },
    delete: async (query, id) =>
      void await query(`DELETE FROM ${name} WHERE id = $1`, id),
  };
}
