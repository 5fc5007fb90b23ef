// Reads secrets from the environment, and says which origins each may go to.
import type { ClientOptions } from "../load-inline.js";
import { UsageError } from "./failure.js";
import { printWarning } from "./problems.js";

const API_KEY = "SKILL_SHARING_API_KEY";
const TOKEN = "SKILL_SHARING_TOKEN";

/** A dot and a hyphen are written differently, or `api-example.com` would get the secret of `api.example.com`. */
const SPELLINGS: Record<string, string> = { ".": "_", ":": "_", "-": "__" };

/** What the names of an origin's own variables end in, such as `_API_EXAMPLE_COM`. */
function suffixOf(origin: string): string {
  const host = new URL(origin).host.toUpperCase();
  return `_${host.replace(/[^A-Z0-9]/g, (character) => SPELLINGS[character] ?? "___")}`;
}

export function secretIn(variable: string): string | undefined {
  const secret = process.env[variable]?.trim();
  if (secret && !/^[ -~]+$/.test(secret)) throw new UsageError(`${variable} must be printable ASCII, on one line.`);
  return secret || undefined;
}

function secretsIn(suffix: string) {
  const apiKey = secretIn(API_KEY + suffix);
  const token = secretIn(TOKEN + suffix);
  return apiKey || token ? { apiKey, token } : undefined;
}

const lacksOwnSecrets = (origin: string) => !secretsIn(suffixOf(origin));

/** Each of `origins` gets its own secrets. Each of `sharers` that has none of its own gets the shared ones. */
export function credentialsFor(origins: string[], sharers = origins): ClientOptions["credentials"] {
  const own = origins.flatMap((origin) => {
    const secrets = secretsIn(suffixOf(origin));
    return secrets ? [{ ...secrets, origins: [origin] }] : [];
  });
  const shared = secretsIn("");
  return shared ? [...own, { ...shared, origins: sharers.filter(lacksOwnSecrets) }] : own;
}

/** Warns if one secret would go to several of the typed targets, each of which could then use it at the others. */
export function warnOfSharedSecrets(targetOrigins: string[]): void {
  const sharers = targetOrigins.filter(lacksOwnSecrets);
  if (sharers.length < 2) return;
  for (const variable of [API_KEY, TOKEN].filter(secretIn)) {
    const own = sharers.map((origin) => variable + suffixOf(origin));
    printWarning(
      `The secret in ${variable} goes to each of ${sharers.join(", ")}. To give each its own, set these instead: ${own.join(", ")}`,
    );
  }
}
