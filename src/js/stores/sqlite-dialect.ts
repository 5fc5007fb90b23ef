// SQLite's SQL, which D1 speaks too. It has no arrays, so many keys or rows travel as one JSON parameter.
import { sql } from "./query.js";
import { type Dialect, TABLE } from "./sql.js";

export const SQLITE: Dialect = {
  creation: [
    sql`CREATE TABLE IF NOT EXISTS ${TABLE} (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires_at INTEGER)`,
    sql`CREATE INDEX IF NOT EXISTS ${TABLE}_expiry ON ${TABLE} (expires_at) WHERE expires_at IS NOT NULL`,
  ],
  keyInByteOrder: sql`key`,
  keyIsAmong: (keys) => sql`key IN (SELECT value FROM json_each(${JSON.stringify(keys)}))`,
  // Without a WHERE, SQLite would take the ON of a following ON CONFLICT for that of a join.
  select: (rows) =>
    sql`SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(${JSON.stringify(rows)}) WHERE true`,
  // There is only one writer at a time.
  skipLocked: sql``,
};
