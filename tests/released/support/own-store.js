// A store as a user would write it from docs/stores.md. It has the four released methods and no other.

/** `rows` are the `{ key, value, expiresAt }` that it starts with. */
export function ownStore(rows = []) {
  const held = new Map(rows.map((row) => [row.key, row]));
  const read = (key) => ((held.get(key)?.expiresAt ?? Infinity) > Date.now() ? held.get(key)?.value : undefined);
  return {
    async get(keys) {
      return keys.map(read);
    },
    async swap({ key, value, expiresAt }, expected) {
      if (read(key) !== expected) return false;
      held.set(key, { key, value, expiresAt });
      return true;
    },
    async write(changes) {
      for (const [key, value] of changes) {
        if (value === null) held.delete(key);
        else held.set(key, { key, value });
      }
    },
    async list(prefix, after, limit) {
      const keys = [...held.keys()].filter((key) => key.startsWith(prefix) && key > after);
      const written = keys.filter((key) => held.get(key).expiresAt === undefined).toSorted();
      return written.slice(0, limit).map((key) => [key, read(key)]);
    },
  };
}
