// The package's functions, with default options and caches that last.
import { CACHES, Cache } from "./cache.js";
import * as functions from "./functions.js";
import { type Options, optionsRule } from "./options.js";
import type { CallOptions, Credentials, DiscoverOptions, OAuth2Credentials } from "./types.js";
import { tagOf } from "./values.js";

type OwnCredentials = Credentials & { origins: readonly string[] };

export interface ClientOptions extends Omit<DiscoverOptions & CallOptions, "credentials" | "idempotencyKey"> {
  /** Each must have `origins`. A call's own credentials replace them all. */
  credentials?: OwnCredentials | readonly OwnCredentials[] | undefined;
}

export type Client = Readonly<typeof functions>;

/** Returns the same functions with these defaults. They share OAuth tokens, and documents that anyone may read. */
export function createClient(given?: ClientOptions): Client {
  const defaults = checkDefaults(given ?? {});
  const tokens = new Cache();
  const descriptors = new Cache();
  // A `fetch` may authenticate, so what one has read is never given to another.
  const scopes = new WeakMap<object, string>();
  let fetches = 0;

  function withDefaults<T extends object | undefined>(own: T): T {
    // Options that are not an object are passed on, so that the function throws its usual error.
    if (tagOf(own ?? {}) !== "Object") return own;
    const present = Object.entries(own ?? {}).filter(([, value]) => (value ?? undefined) !== undefined);
    const options: Options = { ...defaults, ...Object.fromEntries(present) };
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
    beginAuthorization: (skill, options) => functions.beginAuthorization(skill, withDefaults(options)),
    finishAuthorization: (pending, url, options) => functions.finishAuthorization(pending, url, withDefaults(options)),
  };
}

/** Returns a copy, so that a later change to the caller's objects cannot get past these checks. */
function checkDefaults(given: Options): Options {
  optionsRule(given, "options");
  if (given.idempotencyKey) {
    throw new TypeError("A client cannot have an idempotencyKey: its calls would all count as one. Pass one to each.");
  }
  const credentials = [given.credentials ?? []].flat().map((credential) => {
    const { origins, oauth2 } = credential;
    if (!origins) {
      throw new TypeError(
        'A client\'s credentials must have origins, such as ["https://api.example.com"], or any skill would get them.',
      );
    }
    return { ...credential, origins: [...origins], ...(oauth2 && { oauth2: withLatestTokens(oauth2) }) };
  });
  return { ...given, credentials };
}

/** Keeps a rotated refresh token outside the cache, because the cache may drop it, and the first one is spent. */
function withLatestTokens(oauth2: OAuth2Credentials): OAuth2Credentials {
  const { onTokens } = oauth2;
  const kept = { ...oauth2 };
  if (!oauth2.tokens?.refreshToken) return kept;
  kept.onTokens = async (tokens) => {
    const latest = { ...tokens };
    await onTokens?.(tokens);
    kept.tokens = latest;
  };
  return kept;
}
