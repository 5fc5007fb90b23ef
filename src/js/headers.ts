// Checks the `headers` option. Its values show in events and errors, so it must not be a way to send a secret.
import { type Rule, aHeaderName, matching, rule } from "./rules.js";
import type { CallOptions } from "./types.js";
import { tagOf } from "./values.js";
import { isTransportHeader } from "./wasm/core.js";

/** The headers that have an option of their own. Only a descriptor can name a key's header, so the core checks that. */
const OWN_OPTIONS = new Map([
  ["authorization", "credentials.token or credentials.headers"],
  ["proxy-authorization", "credentials.headers"],
  ["cookie", "credentials.headers"],
  ["idempotency-key", "the option idempotencyKey"],
]);

// Older Workers give a `Headers` no tag, and it would pass for an empty object.
const aPlainObject = rule(
  "a plain object",
  (value) => tagOf(value) === "Object" && !(Symbol.iterator in Object(value)),
);
const aHeaderValue = matching("a string of printable ASCII, with no line break", /^[\t -~]*$/);

export const headersRule: Rule = (value, name) => {
  aPlainObject(value, name);
  for (const [header, content] of presentHeaders(value as CallOptions["headers"])) {
    aHeaderName(header, `Each key of ${name}`);
    const option = OWN_OPTIONS.get(header.toLowerCase());
    if (option) throw new TypeError(`${name} cannot have ${header}. Use ${option} for it.`);
    if (isTransportHeader(header)) throw new TypeError(`${name} cannot have ${header}, which is set for you.`);
    aHeaderValue(content, `${name}["${header}"]`);
  }
};

/** A header that is `null` is absent, as that is what `request.headers.get` gives for one that was not sent. */
export function presentHeaders(headers: CallOptions["headers"]): [string, string][] {
  return Object.entries(headers ?? {}).filter((header): header is [string, string] => (header[1] ?? null) !== null);
}
