// Checks the options of `fromOpenApi`. No message shows a value, as it may be a secret.
import { type Rule, aFiniteNumberFrom, aFunction, anObject, anObjectOf, matching, oneOf, rule } from "../rules.js";
import { tagOf } from "../values.js";
import type { OpenApiOptions } from "./types.js";

export type Pairs = [name: string, value: string][];

/** `fetch` sets these itself. */
const FRAMING_HEADERS = /^(connection|content-length|expect|host|keep-alive|te|trailer|transfer-encoding|upgrade)$/i;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

// The line break at the end of a key that was read from a file is trimmed.
const aHeaderValue = matching("a string of printable ASCII", /^\s*(?:[!-~](?:[ -~]*[!-~])?\s*)?$/);
const aSecret = rule(
  "a string that is not empty. Check that its variable is set",
  (value) => typeof value === "string" && value.trim() !== "",
);

function isBaseUrl(value: unknown): boolean {
  if (!URL.canParse(String(value)) || /[{}]/.test(String(value))) return false;
  const { protocol, origin, pathname, href } = new URL(String(value));
  return /^https?:$/.test(protocol) && href === origin + pathname;
}

const someSecrets: Rule = (value, name) => {
  anObject(value, name);
  for (const [scheme, secret] of Object.entries(value as object)) aSecret(secret, `${name}.${scheme}`);
};

const optionsRule = anObjectOf({
  idPrefix: matching(
    'up to 128 letters, digits, "-", "_" and ".", such as "com.example"',
    /^(?=.{1,128}$)[\w-]+(\.[\w-]+)*$/,
  ),
  baseUrl: rule('an http(s) URL with no query or password, such as "https://api.example.com/v1"', isBaseUrl),
  secrets: someSecrets,
  headers: (value, name) => typeof value === "function" || headerPairs(value, name),
  access: oneOf(["public", "restricted", "private"]),
  auth: anObject,
  include: aFunction,
  fetch: aFunction,
  timeoutMs: aFiniteNumberFrom(1),
  maxBytes: aFiniteNumberFrom(1),
});

export function checkOptions(options: unknown): void {
  optionsRule(options, "options");
}

/** Anyone who can call the skills acts with the operator's secrets, so that must be a choice. */
export function requireAccess({
  secrets,
  headers,
  access,
}: Pick<OpenApiOptions, "secrets" | "access"> & { headers?: unknown }): void {
  if (access || !(secrets || headers)) return;
  throw new TypeError(
    `options.access is required with options.${secrets ? "secrets" : "headers"}, since callers act with them. ` +
      'Use "restricted" with auth: { type: "api_key" }, or "public" to let anyone call.',
  );
}

/** Checks the option `headers`, or what its function gave. */
export function headerPairs(headers: unknown, name: string): Pairs {
  const isHeaders = headers instanceof Headers;
  rule("a plain object of header names and values", () => isHeaders || tagOf(headers) === "Object")(headers, name);
  return (isHeaders ? [...headers] : Object.entries(headers as Record<string, string>)).map(([header, value]) => {
    if (!HEADER_NAME.test(header)) throw new TypeError(`${name} has a name that HTTP does not allow.`);
    if (FRAMING_HEADERS.test(header)) throw new TypeError(`${name} cannot set ${header}, as fetch does that.`);
    aHeaderValue(value, `${name}.${header}`);
    return [header, value.trim()];
  });
}
