// A store in a SQLite database, through any of the three drivers that answer synchronously.
import type { Query } from "./query.js";
import { sqlStore } from "./sql.js";
import { SQLITE } from "./sqlite-dialect.js";
import type { Store } from "./store.js";

interface Statement {
  all(...values: unknown[]): unknown[];
  run(...values: unknown[]): unknown;
}

/** What `node:sqlite`, `bun:sqlite` and better-sqlite3 have in common. */
export interface SqliteDatabase {
  prepare(sql: string): Statement;
  exec(sql: string): unknown;
}

/** It is less than the 5 s that a call of a store gets, so that the operator hears the real cause. */
const BUSY_LIMIT_MS = 4000;
const LONGEST_PAUSE_MS = 50;
const RETURNS_ROWS = /^SELECT|RETURNING/;

/** The drivers number their errors in different ways, but all pass on SQLite's own message for SQLITE_BUSY. */
const isBusy = (error: unknown) => /database is locked/.test(Object(error).message);

/** Keeps rows in a SQLite database, in a table that it creates on first use. Several processes may share the file. */
export function sqliteStore(database: SqliteDatabase): Store {
  // D1 and the package sqlite3 have these two methods as well, but theirs do not answer at once.
  const hasMethods = typeof database?.prepare === "function" && typeof database.exec === "function";
  if (!hasMethods || "batch" in database || "parallelize" in database) {
    throw new TypeError(
      "sqliteStore needs an open database of node:sqlite, bun:sqlite or better-sqlite3, " +
        'such as new DatabaseSync("skills.db"). For D1, use d1Store.',
    );
  }
  const statements = new Map<string, Statement>();

  function execute(query: Query): unknown[] {
    const text = query.text();
    const statement = statements.get(text) ?? database.prepare(text);
    statements.set(text, statement);
    // better-sqlite3 refuses `all` for a statement that returns nothing.
    if (RETURNS_ROWS.test(text)) return statement.all(...query.values);
    statement.run(...query.values);
    return [];
  }

  /** Nothing is awaited inside, so no other code's statement can become part of the transaction. */
  function transact(queries: Query[]): unknown[] {
    // This throws inside a transaction of the application's, whose rollback could undo a write that we had confirmed.
    database.exec("BEGIN");
    try {
      const rows = queries.map(execute).at(-1) ?? [];
      database.exec("COMMIT");
      return rows;
    } catch (error) {
      // Statements do not outlive a handle that is closed and opened again.
      if (!isBusy(error)) statements.clear();
      try {
        database.exec("ROLLBACK");
      } catch {
        // After some errors, such as a full disk, SQLite has rolled back by itself.
      }
      throw error;
    }
  }

  /** Two of the drivers do not wait for another process's lock by default. Waiting here keeps the event loop free. */
  async function run(queries: Query[]): Promise<unknown[]> {
    const deadline = Date.now() + BUSY_LIMIT_MS;
    for (let pauseMs = 2; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
      try {
        return transact(queries);
      } catch (error) {
        if (!isBusy(error) || Date.now() >= deadline) throw error;
      }
      await new Promise((resolve) => setTimeout(resolve, Math.random() * pauseMs));
    }
  }

  return sqlStore({ dialect: SQLITE, run, isRunAtomic: true, maxLength: Infinity, insertsPerSweep: 1 });
}
