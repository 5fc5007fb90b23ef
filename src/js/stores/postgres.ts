// A store in a Postgres database.
//
// A pool may give each query to another connection, so there are no transactions. Each statement stands alone.
import { sql } from "./query.js";
import { type Dialect, TABLE, sqlStore } from "./sql.js";
import type { Store } from "./store.js";

/** What a `Pool` or a `Client` of pg has in common with PGlite. */
export interface PostgresPool {
  query(text: string, values: unknown[]): Promise<{ rows: unknown[] }>;
}

// IF NOT EXISTS would not do. It needs the right to create even when the table exists, and it fails when two sessions
// run it at once. Here the loser of that race waits for the winner's commit, and then gets one of these errors.
const CREATION = sql`DO $$ BEGIN
  IF to_regclass('${TABLE}') IS NULL THEN
    CREATE TABLE ${TABLE} (key text COLLATE "C" PRIMARY KEY, value text NOT NULL, expires_at bigint);
    CREATE INDEX ${TABLE}_expiry ON ${TABLE} (expires_at) WHERE expires_at IS NOT NULL;
  END IF;
EXCEPTION WHEN unique_violation OR duplicate_table OR duplicate_object THEN NULL;
END $$`;

const POSTGRES: Dialect = {
  creation: [CREATION],
  // A table that an operator made or imported may have the database's own collation.
  keyInByteOrder: sql`key COLLATE "C"`,
  keyIsAmong: (keys) => sql`key = ANY (${keys}::text[])`,
  select(rows) {
    const column = (index: 0 | 1 | 2) => rows.map((row) => row[index]);
    return sql`SELECT * FROM unnest(${column(0)}::text[], ${column(1)}::text[], ${column(2)}::bigint[])`;
  },
  skipLocked: sql`FOR UPDATE SKIP LOCKED`,
};

/** A sweep costs a round trip of its own here. */
const INSERTS_PER_SWEEP = 10;

/** Keeps rows in a Postgres database, in a table that it creates on first use. Many processes may share it. */
export function postgresStore(pool: PostgresPool): Store {
  // A database of bun:sqlite has a `query` too.
  if (typeof pool?.query !== "function" || "prepare" in pool) {
    throw new TypeError(
      "postgresStore needs an object with pg's query(text, values), such as new Pool({ connectionString }).",
    );
  }
  return sqlStore({
    dialect: POSTGRES,
    isRunAtomic: false,
    maxLength: Infinity,
    insertsPerSweep: INSERTS_PER_SWEEP,
    async run(queries) {
      let rows: unknown[] = [];
      for (const query of queries) {
        const text = query.text((position) => `$${position}`);
        ({ rows } = await pool.query(text, query.values));
      }
      return rows;
    },
  });
}
