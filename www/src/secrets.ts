// Credentials that the visitor types. They are kept only in memory, and once sent they belong to that origin.
import { useState } from "preact/hooks";
import type { Credentials } from "skill-sharing";

export interface Secrets {
  key: string;
  header: string;
  token: string;
}

export const NO_SECRETS: Secrets = { key: "", header: "", token: "" };

const sentTo = new Map<string | undefined, Secrets>();

export function useSecrets(origin: string | undefined) {
  const [draft, setDraft] = useState<Secrets>();
  const secrets = draft ?? sentTo.get(origin) ?? NO_SECRETS;
  return {
    secrets,
    change: (changes: Partial<Secrets>) => setDraft({ ...secrets, ...changes }),
    dropDraft: () => setDraft(undefined),
    /** Binds the typed secrets to this origin, and returns the secrets to send to it. */
    sendTo(receiver: string): Secrets {
      if (draft) sentTo.set(receiver, draft);
      setDraft(undefined);
      return sentTo.get(receiver) ?? NO_SECRETS;
    },
  };
}

export const hasAny = ({ key, token }: Secrets): boolean => Boolean(key.trim() || token.trim());

export function credentialsOf(secrets: Secrets, origin: string): Credentials | undefined {
  const { key, header, token } = secrets;
  const given = (text: string) => text.trim() || undefined;
  return hasAny(secrets)
    ? { apiKey: given(key), apiKeyHeader: given(header), token: given(token), origins: [origin] }
    : undefined;
}

/** Replaces the secrets in a text, including their JSON-escaped and URL-encoded forms. */
export function redact(text: string, { key, token }: Secrets): string {
  const secrets = [key.trim(), token.trim().replace(/^Bearer /, "")].filter(Boolean);
  const spellings = secrets.flatMap((secret) => {
    const inJson = JSON.stringify(secret).slice(1, -1);
    return [secret, inJson, inJson.replaceAll("/", "\\/"), new URLSearchParams({ "": secret }).toString().slice(1)];
  });
  const longestFirst = [...new Set(spellings)].toSorted((one, other) => other.length - one.length);
  return longestFirst.reduce((hidden, spelling) => hidden.replaceAll(spelling, "[redacted]"), text);
}
