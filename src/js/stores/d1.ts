// A store in one table of a Cloudflare D1 database.
//
// D1 allows 2 MB for a row or a parameter, 100 parameters for a statement, and on the free plan 50 queries for a
// request. So many keys travel as one JSON parameter, and each operation is one batch, which is one transaction.
import { groupsOf } from "./groups.js";
import { splitting } from "./splitting.js";
import { type Store, rangeOf } from "./store.js";

/** The part of a D1 binding that is used. */
export interface D1Database<Statement> {
  prepare(sql: string): { bind(...values: unknown[]): Statement };
  batch(statements: Statement[]): Promise<{ results: unknown[] }[]>;
}

type Query = [sql: string, ...parameters: (string | number | null)[]];

/** Its name holds the version of this layout. */
const TABLE = "skill_sharing_1";
const CREATION: Query[] = [
  [`CREATE TABLE IF NOT EXISTS ${TABLE} (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires_at INTEGER)`],
  [`CREATE INDEX IF NOT EXISTS ${TABLE}_expiry ON ${TABLE} (expires_at) WHERE expires_at IS NOT NULL`],
];

const GET = `SELECT key, value FROM ${TABLE}
  WHERE key IN (SELECT value FROM json_each(?1)) AND (expires_at IS NULL OR expires_at > ?2)`;
const LIST = `SELECT key, value FROM ${TABLE} WHERE key >= ?1 AND key < ?2 ORDER BY key LIMIT ?3`;
const ADD = `INSERT INTO ${TABLE} VALUES (?1, ?2, ?3)
  ON CONFLICT (key) DO UPDATE SET value = ?2, expires_at = ?3 WHERE expires_at <= ?4 RETURNING key`;
const REPLACE = `UPDATE ${TABLE} SET value = ?2, expires_at = ?3
  WHERE key = ?1 AND expires_at > ?4 AND value = ?5 RETURNING key`;
const SET = `INSERT OR REPLACE INTO ${TABLE} SELECT value ->> 0, value ->> 1, ?2 FROM json_each(?1)`;
const DELETE = `DELETE FROM ${TABLE} WHERE key IN (SELECT value ->> 0 FROM json_each(?1))`;
/** This runs for each new execution, and deletes more rows than one can add, so expired rows do not pile up. */
const SWEEP = `DELETE FROM ${TABLE} WHERE rowid IN (SELECT rowid FROM ${TABLE} WHERE expires_at <= ?1 LIMIT 100)`;

/** In JSON a UTF-16 unit takes six bytes at most. */
const LONGEST_TEXT = 300_000;

/** Keeps rows in a Cloudflare D1 database, in a table that it creates on first use. */
export function d1Store<Statement>(database: D1Database<Statement>): Store {
  if (typeof database?.batch !== "function") {
    throw new TypeError("d1Store needs a D1 binding, such as env.DB. Pass env to complete, fail and refresh too.");
  }
  let hasTable = false;

  /** Returns the rows of the last query. */
  async function run(...queries: Query[]): Promise<[string, string][]> {
    const statements = [...(hasTable ? [] : CREATION), ...queries].map(([sql, ...parameters]) =>
      database.prepare(sql).bind(...parameters),
    );
    try {
      const rows = (await database.batch(statements)).at(-1)?.results as { key: string; value: string }[];
      hasTable = true;
      return rows.map(({ key, value }) => [key, value]);
    } catch (error) {
      // The database may have been restored or emptied.
      hasTable = false;
      throw error;
    }
  }

  return splitting(
    {
      async get(keys) {
        const found = new Map(await run([GET, JSON.stringify(keys), Date.now()]));
        return keys.map((key) => found.get(key));
      },

      async swap({ key, value, expiresAt }, expected) {
        const row = [key, value, expiresAt, Date.now()];
        const written =
          expected === undefined ? run([SWEEP, Date.now()], [ADD, ...row]) : run([REPLACE, ...row, expected]);
        return (await written).length > 0;
      },

      async write(changes, expiresAt) {
        const inJson = (deletes: boolean) => {
          const chosen = changes.filter(([, value]) => (value === null) === deletes);
          const groups = groupsOf(chosen, LONGEST_TEXT, ([key, value]) => key.length + (value?.length ?? 0) + 2);
          return Array.from(groups, (group) => JSON.stringify(group));
        };
        const sets = inJson(false).map((json): Query => [SET, json, expiresAt ?? null]);
        if (changes.length > 0) await run(...sets, ...inJson(true).map((json): Query => [DELETE, json]));
      },

      list: (prefix, after, limit) => run([LIST, ...rangeOf(prefix, after), limit]),
    },
    LONGEST_TEXT,
  );
}
