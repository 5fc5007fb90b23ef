// Keeps secrets out of whatever leaves the page's memory.

/** A shorter one would match ordinary text. The library has the same limit. */
const SHORTEST_SECRET = 6;
/** Only the end of a name counts, so that `api_key` is a secret, and `keyword` and `author` are not. */
const SECRET_PARAMETER =
  /(auth|authorization|credentials?|key|pass(wd|word)?|secret|session|sig|signature|token)([-_]?id)?$|^code$/i;

/** Replaces the secrets in a text, including their JSON-escaped and URL-encoded forms. */
export function redact(text: string, secrets: readonly string[]): string {
  const spellings = secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => {
      const inJson = JSON.stringify(secret).slice(1, -1);
      const inForm = new URLSearchParams({ "": secret }).toString().slice(1);
      return [secret, inJson, inJson.replaceAll("/", "\\/"), inForm, inForm.replaceAll("+", "%20")];
    });
  const longestFirst = [...new Set(spellings)].toSorted((one, other) => other.length - one.length);
  return longestFirst.reduce((hidden, spelling) => hidden.replaceAll(spelling, "[redacted]"), text);
}

/** The values in an address's query that look like keys by their names. */
export function secretsInQuery({ searchParams }: URL): string[] {
  return [...searchParams].filter(([name]) => SECRET_PARAMETER.test(name)).map(([, value]) => value);
}

export const withoutQuery = (address: string): string => address.replace(/[?#][^]*/, "");

/** The part of a typed address that may be saved or shared. It is empty if the rest holds a password or a secret. */
export function publicPart(address: string, secrets: readonly string[]): string {
  const part = withoutQuery(address).trim();
  const hasPassword = /^(\w+:[/\\]*)?[^/\\]*@/.test(part);
  return hasPassword || redact(part, secrets) !== part ? "" : part;
}
