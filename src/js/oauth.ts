// Checks OAuth settings, and puts them into the form that `src/options/credentials.rs` reads.
import {
  type Rule,
  aFiniteNumberFrom,
  aFunction,
  aSecret,
  aString,
  anObject,
  anObjectOf,
  oneOf,
  rule,
} from "./rules.js";
import type { OAuth2Credentials } from "./types.js";
import type { OAuthClient } from "./wasm/core.js";

const isAbsoluteUrl = (value: unknown) => URL.canParse(String(value));
const anEndpoint = rule("an http(s) URL", (value) => isAbsoluteUrl(value) && /^\s*https?:/i.test(String(value)));

const aScope = /^[!#-[\]-~]+$/;

/** The flows set these themselves. */
const RESERVED_PARAMETER =
  /^(client_id|client_secret|code|code_challenge(_method)?|code_verifier|grant_type|redirect_uri|refresh_token|response_type|scope|state)$/;

const someStrings = rule("a string, or an array of strings", (value) =>
  [value ?? []].flat().every((item) => typeof item === "string"),
);

const parametersRule: Rule = (value, name) => {
  anObject(value, name);
  for (const [parameter, values] of Object.entries(value as object)) {
    if (RESERVED_PARAMETER.test(parameter)) throw new TypeError(`${name} cannot set ${parameter}, as the flow does.`);
    someStrings(values, `${name}[${JSON.stringify(parameter)}]`);
  }
};

const clientRules = {
  clientId: aString,
  scopes: rule(
    'an array of scopes, such as ["read", "write"]',
    (value) => Array.isArray(value) && value.every((scope) => typeof scope === "string" && aScope.test(scope)),
  ),
  tokenUrl: anEndpoint,
  authorizationUrl: anEndpoint,
  // It is compared as text, and a URL object would add a slash to it.
  issuer: aString,
  parameters: parametersRule,
  clientSecret: aString,
  authMethod: oneOf(["client_secret_basic", "client_secret_post", "none"]),
};

/** One object can serve both ends of the code flow. */
export const authorizationRules = {
  ...clientRules,
  redirectUri: rule(
    "an absolute URL with no fragment",
    (value) => isAbsoluteUrl(value) && !String(value).includes("#"),
  ),
};

const tokensRule = anObjectOf({
  accessToken: aSecret,
  refreshToken: aSecret,
  expiresAt: aFiniteNumberFrom(0),
  grant: oneOf(["authorization_code"]),
});

export const oauth2Rule: Rule = (value, name) => {
  anObjectOf({ ...clientRules, tokens: tokensRule, onTokens: aFunction }, ["clientId"])(value, name);
  rule("a string that is not blank", (id) => String(id).trim() !== "")(
    (value as OAuth2Credentials).clientId,
    `${name}.clientId`,
  );
};

/** A value that was read from a file may end in a line break, and one that was never set may be empty. */
const trimmed = (text: string | URL | undefined) => String(text ?? "").trim() || undefined;

export function coreOAuthClient(client: Partial<OAuth2Credentials>): OAuthClient {
  const { authMethod, tokens } = client;
  return {
    clientId: trimmed(client.clientId) ?? "",
    clientSecret: authMethod === "none" ? undefined : trimmed(client.clientSecret),
    postsSecret: authMethod === "client_secret_post",
    scopes: client.scopes?.join(" "),
    tokenUrl: trimmed(client.tokenUrl),
    authorizationUrl: trimmed(client.authorizationUrl),
    issuer: trimmed(client.issuer),
    parameters: Object.entries(client.parameters ?? {}).flatMap(([name, values]) =>
      [values ?? []].flat().map((value): [string, string] => [name, value]),
    ),
    tokens: {
      accessToken: trimmed(tokens?.accessToken),
      refreshToken: trimmed(tokens?.refreshToken),
      expiresAt: tokens?.expiresAt,
      grant: tokens?.grant,
    },
    hasOnTokens: Boolean(client.onTokens),
  };
}
