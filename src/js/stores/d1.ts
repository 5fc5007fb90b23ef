// A store in a Cloudflare D1 database.
//
// D1 allows 2 MB for a row or a parameter, 100 parameters for a statement, and on the free plan 50 queries for a
// request. So long values are split, and each operation is one batch, which is one transaction.
import { sqlStore } from "./sql.js";
import { SQLITE } from "./sqlite-dialect.js";
import type { Store } from "./store.js";

/** The part of a D1 binding that is used. */
export interface D1Database<Statement> {
  prepare(sql: string): { bind(...values: unknown[]): Statement };
  batch(statements: Statement[]): Promise<{ results: unknown[] }[]>;
}

/** In JSON a UTF-16 unit takes six bytes at most. */
const LONGEST_TEXT = 300_000;

/** Keeps rows in a Cloudflare D1 database, in a table that it creates on first use. */
export function d1Store<Statement>(database: D1Database<Statement>): Store {
  if (typeof database?.batch !== "function") {
    throw new TypeError("d1Store needs a D1 binding, such as env.DB. Pass env to complete, fail and refresh too.");
  }
  return sqlStore({
    dialect: SQLITE,
    isRunAtomic: true,
    maxLength: LONGEST_TEXT,
    insertsPerSweep: 1,
    async run(queries) {
      const statements = queries.map((query) => database.prepare(query.text()).bind(...query.values));
      return (await database.batch(statements)).at(-1)?.results ?? [];
    },
  });
}
