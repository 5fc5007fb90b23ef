// A store in this process's memory.
import { aNumberFrom, anObjectOf } from "../rules.js";
import { SortedRows } from "./sorted-rows.js";
import { type Store, type StoreRow, rangeOf } from "./store.js";

const DEFAULT_CAPACITY = 32_000_000;
/** Permanent rows get this multiple of the capacity, because a registry needs many and none can be dropped. */
const PERMANENT_CAPACITY_FACTOR = 8;
/** Each row counts this much extra, so that the capacity also limits the number of small rows. */
const ROW_OVERHEAD = 40;
/** An execution may grow by this much even in a full store, so that its failure can always be recorded. */
const RESERVED_FOR_FAILURE = 1000;
const SWEEP_INTERVAL_MS = 10_000;

const sizeOf = (key: string, value: string | null | undefined) =>
  typeof value === "string" ? key.length + value.length + ROW_OVERHEAD : 0;
const full = () => new RangeError("The memoryStore is full. Raise its capacity, or use a database.");

/** Rows in the order that they were set. */
class ExpiringRows {
  readonly rows = new Map<string, StoreRow>();
  size = 0;

  add(row: StoreRow): void {
    this.rows.set(row.key, row);
    this.size += sizeOf(row.key, row.value);
  }

  remove(key: string): void {
    this.size -= sizeOf(key, this.rows.get(key)?.value);
    this.rows.delete(key);
  }

  sweep(now: number): void {
    for (const { key, expiresAt } of this.rows.values()) if (expiresAt <= now) this.remove(key);
  }
}

/**
 * Keeps rows in memory, for one process only. `capacity` counts the characters of all executions. Past it, those that
 * ended longest ago are dropped; with only running ones left, new calls are refused.
 */
export function memoryStore(options: { capacity?: number | undefined } = {}): Store {
  anObjectOf({ capacity: aNumberFrom(1) })(options, "options");
  const capacity = options.capacity ?? DEFAULT_CAPACITY;
  const running = new ExpiringRows();
  const ended = new ExpiringRows();
  const permanent = new SortedRows();
  let permanentSize = 0;
  let sweptAt = 0;

  function read(key: string): string | undefined {
    const row = running.rows.get(key) ?? ended.rows.get(key);
    if (!row) return permanent.get(key);
    return row.expiresAt > Date.now() ? row.value : undefined;
  }

  return {
    get: async (keys) => keys.map(read),
    list: async (prefix, after, limit) => permanent.between(...rangeOf(prefix, after), limit),

    async swap(row, expected) {
      const { key, value } = row;
      if (read(key) !== expected) return false;
      if (Date.now() - sweptAt >= SWEEP_INTERVAL_MS) {
        sweptAt = Date.now();
        for (const rows of [running, ended]) rows.sweep(sweptAt);
      }
      const growth = sizeOf(key, value) - sizeOf(key, expected);
      if (running.size + growth > capacity && (expected === undefined || growth > RESERVED_FOR_FAILURE)) throw full();
      for (const rows of [running, ended]) rows.remove(key);
      if (running.size + ended.size + sizeOf(key, value) > capacity) {
        // Room is made in bulk, as a Map is slow to find its first key after many deletions.
        for (const oldest of ended.rows.keys()) {
          if (running.size + ended.size + sizeOf(key, value) <= capacity * 0.95) break;
          ended.remove(oldest);
        }
      }
      (row.isFinal ? ended : running).add(row);
      return true;
    },

    async write(changes) {
      for (const [key, value] of changes) {
        if (value !== null && permanentSize + sizeOf(key, value) > capacity * PERMANENT_CAPACITY_FACTOR) throw full();
        permanentSize += sizeOf(key, value) - sizeOf(key, permanent.set(key, value));
      }
    },
  };
}
