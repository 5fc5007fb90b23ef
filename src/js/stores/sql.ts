// A store in one SQL table. D1, SQLite and Postgres each supply a dialect, and a way to run statements.
import { escaping } from "./escaping.js";
import { groupsOf } from "./groups.js";
import { type Query, sql } from "./query.js";
import { splitting } from "./splitting.js";
import { type Store, rangeOf } from "./store.js";

export type TableRow = [key: string, value: string, expiresAt: number | null];

export interface Dialect {
  /** Creates the table and its index, unless they exist. */
  creation: Query[];
  /** The column `key`, compared byte by byte. */
  keyInByteOrder: Query;
  /** A condition that `key` is one of these, with a single parameter. */
  keyIsAmong(keys: string[]): Query;
  /** A SELECT of these rows, in this order. */
  select(rows: TableRow[]): Query;
  /** What ends a SELECT of rows to delete, so that it passes over those that another writer holds. */
  skipLocked: Query;
}

export interface SqlDatabase {
  dialect: Dialect;
  /** Runs the statements in order, and returns the rows of the last. */
  run(queries: Query[]): Promise<unknown[]>;
  /** Whether `run` is one transaction. If it is not, each statement is. */
  isRunAtomic: boolean;
  /** The longest value in one row, in UTF-16 units. */
  maxLength: number;
  /** How many new rows share one sweep. */
  insertsPerSweep: number;
}

/** Its name holds the version of this layout. */
export const TABLE = sql`skill_sharing_1`;

/** A sweep deletes more rows than are added between two sweeps, so expired rows do not pile up. */
const ROWS_PER_SWEEP = sql`100`;
const LONG_AGO = 0;

/** Postgres refuses a time with a fraction, or past 64 bits. */
const asInteger = (epochMs: number) => Math.min(Math.ceil(epochMs), Number.MAX_SAFE_INTEGER);

export function sqlStore(database: SqlDatabase): Store {
  const { dialect, maxLength } = database;
  let hasTable = false;
  let inserts = 0;

  async function run(...queries: Query[]): Promise<[key: string, value: string][]> {
    try {
      const rows = await database.run(hasTable ? queries : [...dialect.creation, ...queries]);
      hasTable = true;
      return (rows as { key: string; value: string }[]).map(({ key, value }) => [key, value]);
    } catch (error) {
      // The database may have been restored or emptied.
      hasTable = false;
      throw error;
    }
  }

  /** It never waits for a row, so it cannot be part of a deadlock. */
  const deletion = (selection: Query) =>
    sql`DELETE FROM ${TABLE} WHERE key IN (SELECT key FROM ${TABLE} WHERE ${selection} ${dialect.skipLocked})`;

  const upsert = (rows: Query) =>
    sql`INSERT INTO ${TABLE} (key, value, expires_at) ${rows}
      ON CONFLICT (key) DO UPDATE SET value = excluded.value, expires_at = excluded.expires_at`;

  function insert(key: string, value: string, expiresAt: number) {
    const now = Date.now();
    const isSweepDue = inserts++ % database.insertsPerSweep === 0;
    return run(
      ...(isSweepDue ? [deletion(sql`expires_at <= ${now} ORDER BY expires_at LIMIT ${ROWS_PER_SWEEP}`)] : []),
      sql`${upsert(sql`VALUES (${key}, ${value}, ${expiresAt})`)} WHERE ${TABLE}.expires_at <= ${now} RETURNING key`,
    );
  }

  function replace(key: string, value: string, expiresAt: number, expected: string) {
    return run(sql`UPDATE ${TABLE} SET value = ${value}, expires_at = ${expiresAt}
      WHERE key = ${key} AND expires_at > ${Date.now()} AND value = ${expected} RETURNING key`);
  }

  async function write(changes: [key: string, value: string | null][], expiresAt?: number) {
    if (changes.length === 0) return;
    const rows: TableRow[] = [];
    const deleted: string[] = [];
    for (const [key, value] of changes) {
      if (value === null) deleted.push(key);
      if (value !== null) rows.push([key, value, expiresAt === undefined ? null : asInteger(expiresAt)]);
      // Without a transaction, a row to delete first expires in the statement that sets the others. So all the
      // changes take effect at once, even if this process dies between the statements.
      else if (!database.isRunAtomic) rows.push([key, "", LONG_AGO]);
    }
    // Writers that lock their rows in the same order cannot deadlock.
    rows.sort(([one], [other]) => (one < other ? -1 : 1));
    const unlessSetAgain = database.isRunAtomic ? sql`` : sql`AND expires_at = ${LONG_AGO}`;
    const rowGroups = groupsOf(rows, maxLength, ([key, value]) => key.length + value.length + 4);
    const keyGroups = groupsOf(deleted, maxLength, (key) => key.length + 1);
    await run(
      ...Array.from(rowGroups, (group) => upsert(dialect.select(group))),
      ...Array.from(keyGroups, (group) => deletion(sql`${dialect.keyIsAmong(group)} ${unlessSetAgain}`)),
    );
  }

  async function get(keys: string[]) {
    const found = new Map(
      await run(sql`SELECT key, value FROM ${TABLE}
        WHERE ${dialect.keyIsAmong(keys)} AND (expires_at IS NULL OR expires_at > ${Date.now()})`),
    );
    return keys.map((key) => found.get(key));
  }

  function list(prefix: string, after: string, limit: number) {
    const [from, below] = rangeOf(prefix, after);
    const key = dialect.keyInByteOrder;
    return run(sql`SELECT key, value FROM ${TABLE}
      WHERE ${key} >= ${from} AND ${key} < ${below} AND expires_at IS NULL ORDER BY ${key} LIMIT ${limit}`);
  }

  const swap: Store["swap"] = async ({ key, value, expiresAt }, expected) => {
    const row = [key, value, asInteger(expiresAt)] as const;
    const written = await (expected === undefined ? insert(...row) : replace(...row, expected));
    return written.length > 0;
  };

  // A database with no limit splits nothing, but it still joins the parts of rows that were copied from D1.
  return escaping(splitting({ get, swap, write, list }, maxLength));
}
