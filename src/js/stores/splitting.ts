// Lets a database whose values are small hold large ones. The parts are written first, under a new
// name, and the row that points to them last. So a reader sees all of a value or none.
import type { Store } from "./store.js";

export interface SmallStore extends Store {
  write(changes: [key: string, value: string | null][], expiresAt?: number): Promise<void>;
}

const POINTER = /^parts ([\da-f-]{36}) (\d+)$/;

const keysOf = (name: string, count: number) => Array.from({ length: count }, (_, index) => `part/${name}/${index}`);

/** `maxLength` counts UTF-16 units. */
export function splitting(store: SmallStore, maxLength: number): Store {
  async function joinParts(value: string | undefined): Promise<string | undefined> {
    const [, name, count] = POINTER.exec(value ?? "") ?? [];
    if (!name) return value;
    const parts = await store.get(keysOf(name, Number(count)));
    return parts.includes(undefined) ? undefined : parts.join("");
  }

  return {
    get: async (keys) => Promise.all((await store.get(keys)).map(joinParts)),
    write: (changes) => store.write(changes),
    list: store.list,

    async swap(row, expected) {
      if (row.value.length <= maxLength && !POINTER.test(row.value)) return store.swap(row, expected);
      const name = crypto.randomUUID();
      const parts = split(row.value, maxLength);
      const keys = keysOf(name, parts.length);
      await store.write(
        keys.map((key, index) => [key, parts[index] ?? ""]),
        row.expiresAt,
      );
      const isWritten = await store.swap({ ...row, value: `parts ${name} ${parts.length}` }, expected);
      if (!isWritten) await store.write(keys.map((key) => [key, null]));
      return isWritten;
    },
  };
}

function split(text: string, maxLength: number): string[] {
  const parts = [];
  for (let start = 0; start < text.length;) {
    // Half of a surrogate pair would not survive UTF-8.
    const end = start + maxLength - Number((text.codePointAt(start + maxLength - 1) ?? 0) > 0xffff);
    parts.push(text.slice(start, end));
    start = end;
  }
  return parts;
}
