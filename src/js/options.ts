// Checks a call's options, and puts them into the form that `src/options/mod.rs` reads.
import { CACHES, type Caches } from "./cache.js";
import { coreCredentials, credentialsRule } from "./credentials.js";
import { headersRule, presentHeaders } from "./headers.js";
import { authorizationRules } from "./oauth.js";
import {
  type Rule,
  aBoolean,
  aFiniteNumberFrom,
  aFunction,
  aNumberFrom,
  aString,
  anObject,
  anObjectOf,
  matching,
  oneOf,
  rule,
} from "./rules.js";
import type { AuthorizationOptions, CallOptions, Key, SearchOptions } from "./types.js";
import { isUrl, tagOf } from "./values.js";
import { type Options as CoreOptions, capabilityTypes } from "./wasm/core.js";

/** `signDocument` passes its key to the hooks under this key of the options. */
export const PRIVATE_KEY = Symbol("private key");

/** The ranker reads no more of a query than this, and a registry refuses a longer one. */
const SEARCHED_LENGTH = 2000;

/** Every function takes them all, so that one object can serve a discovery and its calls. */
export type Options = SearchOptions & CallOptions & { [CACHES]?: Caches; [PRIVATE_KEY]?: Key };

const rules: Record<string, Rule> = {
  credentials: credentialsRule,
  fetch: aFunction,
  signal: rule("an AbortSignal", (value) => typeof (value as AbortSignal).addEventListener === "function"),
  timeoutMs: aNumberFrom(1),
  maxBytes: aNumberFrom(1),
  onEvent: aFunction,
  allowHttp: aBoolean,
  allowLocal: aBoolean,
  allowUrl: aFunction,
  trust: oneOf(["signed", "any"]),
  confirmUnverified: aFunction,
  type: (value, name) => oneOf(capabilityTypes())(value, name),
  search: aString,
  limit: rule("a whole number, at least 1", (value) => Number.isInteger(value) && (value as number) >= 1),
  descriptors: rule("true, false or a function", (value) => typeof value === "boolean" || typeof value === "function"),
  strict: aBoolean,
  caller: anObjectOf({ id: aString, type: aString, organization_id: aString, mandate_ref: aString }, ["id", "type"]),
  context: anObjectOf({
    trace_id: aString,
    priority: oneOf(["low", "normal", "high"]),
    timeout_ms: aFiniteNumberFrom(1),
  }),
  headers: headersRule,
  mandateRef: aString,
  idempotencyKey: matching("a string of printable ASCII that is not blank", /^ *[!-~][ -~]*$/),
  retry: anObjectOf({ max_attempts: aNumberFrom(1), backoff_ms: aFiniteNumberFrom(0) }),
  pollIntervalMs: aFiniteNumberFrom(0),
  schemas: aBoolean,
};

export const optionsRule = anObjectOf(rules);
export const verifyOptionsRule = anObjectOf({
  keys: anObject,
  origin: rule("an origin or a URL", (value) => typeof value === "string" || isUrl(value)),
  now: rule("a valid Date", (value) => tagOf(value) === "Date" && Number.isFinite(Number(value))),
  ...rules,
});
export const finishOptionsRule = anObjectOf({ ...authorizationRules, ...rules });

export const beginOptionsRule: Rule = (value, name) => {
  anObjectOf({ ...authorizationRules, ...rules }, ["redirectUri"])(value, name);
  const { clientId, credentials } = value as AuthorizationOptions;
  if (!clientId?.trim() && ![credentials ?? []].flat().some(({ oauth2 }) => oauth2)) {
    throw new TypeError(`${name}.clientId must be the id under which your app is registered.`);
  }
};

/** The core copies all of it at once, so a later change to the caller's objects cannot reach a call in flight. */
export function coreOptions(options: Options): CoreOptions {
  return {
    credentials: coreCredentials(options),
    timeoutMs: options.timeoutMs,
    maxBytes: options.maxBytes,
    allowHttp: Boolean(options.allowHttp),
    allowLocal: Boolean(options.allowLocal),
    hasListener: Boolean(options.onEvent),
    cachesDescriptors: CACHES in options,
    capabilityType: options.type,
    search: options.search?.slice(0, SEARCHED_LENGTH),
    limit: options.limit,
    descriptors: Boolean(options.descriptors),
    strict: Boolean(options.strict),
    caller: options.caller,
    context: options.context,
    headers: presentHeaders(options.headers).map(([name, value]) => [name, value.trim()]),
    mandateRef: options.mandateRef,
    requiresSigned: options.trust === "signed",
    canConfirm: Boolean(options.confirmUnverified),
    idempotencyKey: options.idempotencyKey,
    maxAttempts: options.retry?.max_attempts,
    backoffMs: options.retry?.backoff_ms,
    pollIntervalMs: options.pollIntervalMs,
    skipsSchemas: options.schemas === false,
  };
}
