// A store in this process's memory.
import { aNumberFrom, anObjectOf } from "../rules.js";
import { SortedRows } from "./sorted-rows.js";
import { type Store, type StoreRow, rangeOf } from "./store.js";

const DEFAULT_CAPACITY = 32_000_000;
/** Permanent rows get this multiple of the capacity, because a registry needs many and none can be dropped. */
const PERMANENT_CAPACITY_FACTOR = 8;
/** Each row counts this much extra, so that the capacity also limits the number of small rows. */
const ROW_OVERHEAD = 40;
/** An execution that has ended is kept for this long even in a full store, so that its caller can read the result. */
const SAFE_MS = 60_000;
/** Room is made in bulk, down to this share of the capacity, because finding the oldest rows means reading them all. */
const SHARE_AFTER_DROPPING = 0.95;
const ROWS_PER_MS_OF_PAUSE = 200;
const SWEEP_INTERVAL_MS = 10_000;

const sizeOf = (key: string, value: string | null | undefined) =>
  typeof value === "string" ? key.length + value.length + ROW_OVERHEAD : 0;
const full = () => new RangeError("The memoryStore is full. Raise its capacity, or use a database.");

interface ExecutionRow {
  value: string;
  expiresAt: number;
  /** When it ended, or else when it will count as ended. */
  endsAt: number;
}

class Executions {
  readonly rows = new Map<string, ExecutionRow>();
  #size = 0;
  #sweepAt = 0;
  #dropAt = 0;

  constructor(private readonly capacity: number) {}

  /** A new execution must fit. One that was admitted is never refused, since its skill has run. */
  set({ key, value, expiresAt, isFinal, deadline = Infinity }: StoreRow, isNew: boolean): void {
    const now = Date.now();
    const size = sizeOf(key, value);
    this.#remove(key);
    if (now >= this.#sweepAt) this.#sweep(now);
    if (this.#size + size > this.capacity && now >= this.#dropAt) this.#makeRoom(size, now);
    if (this.#size + size > this.capacity && isNew) throw full();
    this.rows.set(key, { value, expiresAt, endsAt: isFinal ? now : deadline });
    this.#size += size;
  }

  #remove(key: string): void {
    this.#size -= sizeOf(key, this.rows.get(key)?.value);
    this.rows.delete(key);
  }

  #sweep(now: number): void {
    for (const [key, { expiresAt }] of this.rows) if (expiresAt <= now) this.#remove(key);
    this.#sweepAt = now + SWEEP_INTERVAL_MS;
  }

  #makeRoom(size: number, now: number): void {
    this.#sweep(now);
    const droppable: [key: string, endsAt: number][] = [];
    for (const [key, { endsAt }] of this.rows) if (endsAt + SAFE_MS <= now) droppable.push([key, endsAt]);
    droppable.sort(([, one], [, other]) => one - other);
    for (const [key] of droppable) {
      if (this.#size + size <= this.capacity * SHARE_AFTER_DROPPING) return;
      this.#remove(key);
    }
    // Nothing else can go yet. The pause grows with the rows, so that a flood of calls cannot keep this search running.
    this.#dropAt = now + Math.floor(this.rows.size / ROWS_PER_MS_OF_PAUSE);
  }
}

/**
 * Keeps rows in memory, for one process only. `capacity` counts the characters of all executions. Past it, those that
 * ended longest ago are dropped, but none within a minute of its end. If that leaves no room, new calls are refused.
 */
export function memoryStore(options: { capacity?: number | undefined } = {}): Store {
  anObjectOf({ capacity: aNumberFrom(1) })(options, "options");
  const capacity = options.capacity ?? DEFAULT_CAPACITY;
  const executions = new Executions(capacity);
  const permanent = new SortedRows();
  let permanentSize = 0;

  function read(key: string): string | undefined {
    const row = executions.rows.get(key);
    if (!row) return permanent.get(key);
    return row.expiresAt > Date.now() ? row.value : undefined;
  }

  return {
    get: async (keys) => keys.map(read),
    list: async (prefix, after, limit) => permanent.between(...rangeOf(prefix, after), limit),

    async swap(row, expected) {
      if (read(row.key) !== expected) return false;
      executions.set(row, expected === undefined);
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
