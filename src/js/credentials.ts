// Checks the `credentials` option, and puts it into the form that `src/options/credentials.rs` reads.
import { coreOAuthClient, oauth2Rule } from "./oauth.js";
import { type Rule, aFunction, aHeaderName, aSecret, anObject, anObjectOf, someOrigins } from "./rules.js";
import type { CommonOptions } from "./types.js";
import type { Credential } from "./wasm/core.js";

const headers: Rule = (value, name) => {
  anObject(value, name);
  for (const [header, content] of Object.entries(value as object)) {
    aHeaderName(header, `Each key of ${name}`);
    aSecret(content, `${name}["${header}"]`);
  }
};

const oneCredential = anObjectOf({
  apiKey: aSecret,
  apiKeyHeader: aHeaderName,
  token: (value, name) => typeof value === "function" || aSecret(value, name),
  oauth2: oauth2Rule,
  headers,
  sign: aFunction,
  origins: someOrigins,
});

export const credentialsRule: Rule = (value, name) => {
  if (Array.isArray(value)) value.forEach((one, index) => oneCredential(one, `${name}[${index}]`));
  else oneCredential(value, name);
};

/** Returns a copy, so that a later change to the caller's objects cannot reach a call in flight. */
export function credentialFunctions(options: CommonOptions) {
  return [options.credentials ?? []]
    .flat()
    .map(({ token, sign, oauth2 }) => ({ token, sign, onTokens: oauth2?.onTokens }));
}

export function coreCredentials(options: CommonOptions): Credential[] {
  return [options.credentials ?? []].flat().map((credential) => {
    const { apiKey, apiKeyHeader, token, oauth2, sign, origins } = credential;
    return {
      apiKey: apiKey?.trim() || undefined,
      apiKeyHeader,
      hasToken: typeof token === "function" || Boolean(token?.trim()),
      oauth2: oauth2 ? coreOAuthClient(oauth2) : undefined,
      headers: Object.entries(credential.headers ?? {}).map(([name, value]) => [name, value.trim()]),
      hasSign: Boolean(sign),
      // `{ apiKey: undefined }` is a variable that was never set, not a promise to authenticate.
      isDelegated: Object.keys(credential).every((key) => key === "origins"),
      origins: origins?.map((origin) => new URL(origin).origin),
    };
  });
}
