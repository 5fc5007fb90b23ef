// A store under one prefix of a Deno KV database.
//
// KV allows 64 KiB for a value, 10 keys for a read, and for a commit 1,000 changes, 800 KiB, and 80 KiB of keys.
import { groupsOf } from "./groups.js";
import { splitting } from "./splitting.js";
import { type Store, rangeOf } from "./store.js";

type Key = (string | number)[];

interface Entry {
  key: readonly unknown[];
  value: unknown;
  versionstamp: string | null;
}

interface Commit {
  check(check: { key: Key; versionstamp: string | null }): Commit;
  set(key: Key, value: unknown, options?: { expireIn?: number }): Commit;
  delete(key: Key): Commit;
  commit(): Promise<{ ok: boolean }>;
}

/** The part of a `Deno.Kv` that is used. */
export interface DenoKv {
  getMany(keys: Key[]): Promise<readonly Entry[]>;
  list(range: { start: Key; end: Key }, options: { limit: number; batchSize: number }): AsyncIterable<Entry>;
  atomic(): Commit;
}

/** KV may keep a row for a while after it expires, so we store the expiry time and check it when reading. */
type StoredValue = { value: string; expiresAt: number | undefined };

/** The number is the version of this layout. */
const keyOf = (key: string): Key => ["skill-sharing", 1, key];

/** KV stores a UTF-16 unit in two bytes at most. */
const LONGEST_TEXT = 32_000;
const KEYS_PER_READ = 10;
const ROWS_PER_LISTING = 500;
/** With these weights, a group of 750,000 is within all three limits on a commit. */
const weigh = ([key, value]: [string, string | null]) => 750 + 10 * key.length + 2 * (value?.length ?? 0);
const COMMIT_WEIGHT = 750_000;

function valueOf(entry: Entry | undefined): string | undefined {
  const stored = entry?.value as StoredValue | null | undefined;
  return (stored?.expiresAt ?? Infinity) > Date.now() ? stored?.value : undefined;
}

function set(commit: Commit, key: string, stored: StoredValue): Commit {
  const { expiresAt } = stored;
  return commit.set(
    keyOf(key),
    stored,
    expiresAt === undefined ? {} : { expireIn: Math.max(Math.ceil(expiresAt - Date.now()), 1) },
  );
}

/** Keeps rows in a Deno KV database, under the key prefix `"skill-sharing"`. */
export function denoKvStore(kv: DenoKv): Store {
  if (typeof kv?.atomic !== "function") throw new TypeError("denoKvStore needs a database: await Deno.openKv().");

  return splitting(
    {
      async get(keys) {
        const reads = Array.from(
          groupsOf(keys.map(keyOf), KEYS_PER_READ, () => 1),
          (group) => kv.getMany(group),
        );
        return (await Promise.all(reads)).flat().map(valueOf);
      },

      async swap({ key, value, expiresAt }, expected) {
        // A commit fails only if another writer changed the row, so we read it and compare again.
        for (;;) {
          const [entry] = await kv.getMany([keyOf(key)]);
          if (valueOf(entry) !== expected) return false;
          const unchanged = kv.atomic().check({ key: keyOf(key), versionstamp: entry?.versionstamp ?? null });
          if ((await set(unchanged, key, { value, expiresAt }).commit()).ok) return true;
        }
      },

      async write(changes, expiresAt) {
        for (const group of groupsOf(changes, COMMIT_WEIGHT, weigh)) {
          const commit = kv.atomic();
          for (const [key, value] of group) {
            if (value === null) commit.delete(keyOf(key));
            else set(commit, key, { value, expiresAt });
          }
          if (!(await commit.commit()).ok) throw new Error("Deno KV did not take a write.");
        }
      },

      async list(prefix, after, limit) {
        const [from, below] = rangeOf(prefix, after);
        const rows: [string, string][] = [];
        if (from >= below) return rows;
        const options = { limit, batchSize: Math.min(limit, ROWS_PER_LISTING) };
        for await (const { key, value } of kv.list({ start: keyOf(from), end: keyOf(below) }, options)) {
          rows.push([String(key.at(-1)), (value as StoredValue).value]);
        }
        return rows;
      },
    },
    LONGEST_TEXT,
  );
}
