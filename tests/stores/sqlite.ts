import { DatabaseSync } from "node:sqlite";
import { SCHEMA } from "../../examples/stores/sql/database.ts";

/** Two connections to a fresh SQLite file. */
export function openSqlite({ defer }) {
  const folder = Deno.makeTempDirSync({ prefix: "rehearse-sqlite-" });
  defer(() => Deno.removeSync(folder, { recursive: true }));
  return [`BEGIN; ${SCHEMA} COMMIT`, ""].map((schema) => {
    const connection = new DatabaseSync(`${folder}/stores.db`);
    defer(() => connection.close());
    connection.exec(
      `PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; ${schema}`,
    );
    return connection;
  });
}
