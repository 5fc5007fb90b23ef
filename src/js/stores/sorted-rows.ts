// Rows in the order of their keys. They are kept in short runs, so that no write moves many.

const LONGEST_RUN = 512;

/** The first index below `length` for which `isBefore` does not hold, or `length`. */
function partitionPoint(length: number, isBefore: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

interface Run {
  keys: string[];
  values: string[];
}

export class SortedRows {
  #runs: Run[] = [];

  /** Where the key is, or would go. */
  #find(key: string): { run: Run; runIndex: number; index: number } {
    const runs = this.#runs;
    const runIndex = partitionPoint(runs.length - 1, (at) => (runs[at]?.keys.at(-1) ?? "") < key);
    const run = runs[runIndex] ?? { keys: [], values: [] };
    return { run, runIndex, index: partitionPoint(run.keys.length, (at) => (run.keys[at] ?? "") < key) };
  }

  get(key: string): string | undefined {
    const { run, index } = this.#find(key);
    return run.keys[index] === key ? run.values[index] : undefined;
  }

  /** Deletes the row for `null`, and gives the value that it had. */
  set(key: string, value: string | null): string | undefined {
    const { run, runIndex, index } = this.#find(key);
    const { keys, values } = run;
    const count = Number(keys[index] === key);
    keys.splice(index, count, ...(value === null ? [] : [key]));
    const [old] = values.splice(index, count, ...(value === null ? [] : [value]));

    this.#runs[runIndex] = run;
    if (keys.length === 0) this.#runs.splice(runIndex, 1);
    if (keys.length > LONGEST_RUN) {
      this.#runs.splice(runIndex + 1, 0, {
        keys: keys.splice(LONGEST_RUN / 2),
        values: values.splice(LONGEST_RUN / 2),
      });
    }
    return old;
  }

  between(from: string, below: string, limit: number): [string, string][] {
    const rows: [string, string][] = [];
    for (let { runIndex, index } = this.#find(from); runIndex < this.#runs.length; runIndex++, index = 0) {
      const { keys = [], values = [] } = this.#runs[runIndex] ?? {};
      for (const key of keys.slice(index)) {
        if (key >= below || rows.length === limit) return rows;
        rows.push([key, values[index++] ?? ""]);
      }
    }
    return rows;
  }
}
