// The default options of a client or a connection.
import { type Options, optionsRule } from "./options.js";
import type { Credentials, OAuth2Credentials } from "./types.js";
import { tagOf } from "./values.js";

/** Returns a copy, so that a later change to the caller's objects cannot get past these checks. */
export function checkDefaults(given: Options): Options {
  optionsRule(given, "options");
  if (given.idempotencyKey) {
    throw new TypeError("A client cannot have an idempotencyKey: its calls would all count as one. Pass one to each.");
  }
  const { credentials, headers } = given;
  return {
    ...given,
    credentials: credentials && [credentials].flat().map(checkCredential),
    headers: headers && { ...headers },
  };
}

/** A call's own options replace the defaults one by one. */
export function mergeOptions(defaults: Options, own: Options | undefined): Options {
  // Options that are not an object are passed on, so that the function throws its usual error.
  if (tagOf(own ?? {}) !== "Object") return own as Options;
  const present = Object.entries(own ?? {}).filter(([, value]) => (value ?? undefined) !== undefined);
  return { ...defaults, ...Object.fromEntries(present) };
}

function checkCredential(credential: Credentials): Credentials {
  const { origins, oauth2 } = credential;
  if (!origins) {
    throw new TypeError(
      'A client\'s credentials must have origins, such as ["https://api.example.com"], or any skill would get them.',
    );
  }
  return { ...credential, origins: [...origins], ...(oauth2 && { oauth2: withLatestTokens(oauth2) }) };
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
