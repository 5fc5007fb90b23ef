// The package's functions, with default options and caches that last.
import { CACHES, Cache } from "./cache.js";
import { type Connect, openConnection } from "./connect.js";
import { checkDefaults, mergeOptions } from "./defaults.js";
import * as functions from "./functions.js";
import type { Options } from "./options.js";
import type { CallOptions, Credentials, DiscoverOptions } from "./types.js";
import { tagOf } from "./values.js";

type OwnCredentials = Credentials & { origins: readonly string[] };

export interface ClientOptions extends Omit<DiscoverOptions & CallOptions, "credentials" | "idempotencyKey"> {
  /** Each must have `origins`. A call's own credentials replace them all. */
  credentials?: OwnCredentials | readonly OwnCredentials[] | undefined;
}

export type Client = Readonly<typeof functions & { connect: Connect }>;

/** Returns the same functions with these defaults. They share OAuth tokens, and documents that anyone may read. */
export function createClient(given?: ClientOptions): Client {
  const defaults = checkDefaults(given ?? {});
  const tokens = new Cache();
  const descriptors = new Cache();
  // A `fetch` may authenticate, so what one has read is never given to another.
  const scopes = new WeakMap<object, string>();
  let fetches = 0;

  function withDefaults<T extends object | undefined>(own: T): T {
    const options: Options = mergeOptions(defaults, own);
    if (tagOf(options) !== "Object") return own;
    const fetch = typeof options.fetch === "function" ? options.fetch : defaults;
    const scope = scopes.get(fetch) ?? `${++fetches} `;
    scopes.set(fetch, scope);
    return { ...options, [CACHES]: { tokens, descriptors, scope } } as T;
  }

  return {
    ...functions,
    verifyDocument: (document, options) => functions.verifyDocument(document, withDefaults(options)),
    discover: (target, options) => functions.discover(target, withDefaults(options)),
    getDescriptor: (skill, options) => functions.getDescriptor(skill, withDefaults(options)),
    invoke: (skill, inputs, options) => functions.invoke(skill, inputs, withDefaults(options)),
    submit: (skill, inputs, options) => functions.submit(skill, inputs, withDefaults(options)),
    getStatus: (execution, options) => functions.getStatus(execution, withDefaults(options)),
    waitFor: (execution, options) => functions.waitFor(execution, withDefaults(options)),
    cancel: (execution, options) => functions.cancel(execution, withDefaults(options)),
    beginAuthorization: (skill, options) => functions.beginAuthorization(skill, withDefaults(options)),
    finishAuthorization: (pending, url, options) => functions.finishAuthorization(pending, url, withDefaults(options)),
    connect: (target, options) => openConnection(target, options, withDefaults),
  };
}

/** Discovers a provider once, and returns functions that call its skills by id. Pass a `Skills` type to type them. */
export const connect: Connect = (target, options) => createClient().connect(target, options);
