// The stores, which both server entries export.
export { d1Store } from "./d1.js";
export { denoKvStore } from "./deno-kv.js";
export { memoryStore } from "./memory.js";
export { postgresStore } from "./postgres.js";
export { sqliteStore } from "./sqlite.js";
export type { Store, StoreRow } from "./store.js";
