import { sqliteDatabase } from "../../examples/stores/sql/sqlite.ts";
import { sqlCases } from "./kits.ts";
import { openSqlite } from "./sqlite.ts";

const open = (context) =>
  openSqlite(context).map((connection) =>
    sqliteDatabase(connection, context.interleave)
  );

for (const { name, run } of sqlCases("SQLite", open)) Deno.test(name, run);
