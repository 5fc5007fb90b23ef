// The caches that a client's calls share. The core decides what may go into them.

/** A cache holds up to this many characters. */
const CAPACITY = 8_000_000;
/** Each entry counts as this much more, so that the number of small entries is bounded too. */
const ENTRY_OVERHEAD = 500;

const sizeOf = (key: string, text: string) => key.length + text.length + ENTRY_OVERHEAD;

/** A least-recently-used cache. It relies on a `Map` keeping its keys in the order that they were set. */
export class Cache {
  #entries = new Map<string, string>();
  #size = 0;

  get(key: string): string | undefined {
    const text = this.#entries.get(key);
    if (text !== undefined) this.set(key, text);
    return text;
  }

  set(key: string, text: string): void {
    this.#forget(key);
    if (sizeOf(key, text) > CAPACITY) return;
    this.#entries.set(key, text);
    this.#size += sizeOf(key, text);
    for (const oldest of this.#entries.keys()) {
      if (this.#size <= CAPACITY) break;
      this.#forget(oldest);
    }
  }

  #forget(key: string): void {
    const text = this.#entries.get(key);
    if (text !== undefined) this.#size -= sizeOf(key, text);
    this.#entries.delete(key);
  }
}

export interface Caches {
  tokens: Cache;
  descriptors: Cache;
  /** A prefix for each descriptor's key, which keeps apart what different `fetch` functions have read. */
  scope: string;
}

/** A client passes its caches to a call under this key of the options. */
export const CACHES = Symbol("caches");
