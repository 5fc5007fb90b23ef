// What a provider and a registry need of a database. `docs/stores.md` states the same contract to users.

export interface StoreRow {
  key: string;
  /** As large as a result, which is up to 8 MiB by default. */
  value: string;
  /** In milliseconds since 1970. From then on the row counts as absent, and should be deleted. */
  expiresAt: number;
  /** It will not change again. A store that is full may drop such a row, once its caller has had time to read it. */
  isFinal: boolean;
  /** In milliseconds since 1970. From then on the execution counts as ended, even if the row is not final. */
  deadline?: number;
}

/** Keys are printable ASCII, of at most 400 characters. A read must see every write that has ended. */
export interface Store {
  /** The value of each key, in the same order. */
  get(keys: string[]): Promise<(string | undefined)[]>;
  /** Writes the row, in one atomic step, only if its key has the value `expected`, or none if that is undefined. */
  swap(row: StoreRow, expected: string | undefined): Promise<boolean>;
  /** Sets rows that never expire, in order, or deletes them for `null`. No key comes twice. */
  write(changes: [key: string, value: string | null][]): Promise<void>;
  /** The first `limit` of the rows that `write` set whose keys have this prefix and sort after `after`. */
  list(prefix: string, after: string, limit: number): Promise<[key: string, value: string][]>;
}

/** Returns the range of keys for `list`. `from` is inclusive, and `below` is exclusive. */
export function rangeOf(prefix: string, after: string): [from: string, below: string] {
  return [after < prefix ? prefix : `${after} `, `${prefix}\x7f`];
}
