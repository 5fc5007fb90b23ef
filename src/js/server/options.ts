// The options that a provider and a registry share.
import { type Rule, aFunction, rule, someOrigins } from "../rules.js";
import type { Store } from "../stores/store.js";
import type { ServerOptions } from "./types.js";

const STORE_METHODS = ["get", "swap", "write", "list"] as const;

export const serverRules: Record<keyof ServerOptions, Rule> = {
  cors: (value, name) => typeof value === "boolean" || someOrigins(value, name),
  onError: aFunction,
  store: rule("a store, such as memoryStore()", (store) =>
    STORE_METHODS.every((method) => typeof (store as Store)[method] === "function"),
  ),
};

/** Returns undefined if any origin is allowed. */
export function corsOrigins({ cors }: ServerOptions): string[] | undefined {
  if (cors === false) return [];
  return Array.isArray(cors) ? cors.map((origin) => new URL(origin).origin) : undefined;
}
