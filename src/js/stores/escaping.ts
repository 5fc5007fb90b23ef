// Lets a database that holds only well-formed text hold any string. Postgres refuses NUL, UTF-8 has no way to write
// half of a surrogate pair, and some drivers drop a leading byte order mark.
//
// A value with one of those is stored as a JSON string, behind a mark. No row of a provider or a registry needs that,
// or starts with the mark, since each is JSON or a key.
import type { Store } from "./store.js";

const MARK = "\x01";
// oxlint-disable-next-line no-control-regex -- those are the characters to find
const NEEDS_ESCAPING = /^[\x01\ufeff]|[\0\p{Surrogate}]/u;

const escape = (value: string) => (NEEDS_ESCAPING.test(value) ? MARK + JSON.stringify(value) : value);
const unescape = (stored: string): string => (stored.startsWith(MARK) ? JSON.parse(stored.slice(1)) : stored);

export function escaping(store: Store): Store {
  return {
    get: async (keys) => (await store.get(keys)).map((stored) => stored && unescape(stored)),
    swap: (row, expected) => store.swap({ ...row, value: escape(row.value) }, expected && escape(expected)),
    write: (changes) => store.write(changes.map(([key, value]) => [key, value && escape(value)])),
    list: async (...range) => (await store.list(...range)).map(([key, stored]) => [key, unescape(stored)]),
  };
}
