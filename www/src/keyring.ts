// The one owner of the credentials that the visitor types. Each is kept in memory, under the origin that it was typed for.
import type { Credentials } from "skill-sharing";
import { redraw } from "./redraw.js";

export interface Secrets {
  key: string;
  /** The name of the key's header. */
  header: string;
  token: string;
}

const NO_SECRETS: Secrets = { key: "", header: "", token: "" };

export const hasAny = ({ key, token }: Secrets): boolean => Boolean(key.trim() || token.trim());

export const valuesOf = ({ key, token }: Secrets): string[] => [key.trim(), token.trim().replace(/^Bearer /, "")];

export class Keyring {
  #byOrigin = new Map<string, Secrets>();
  /** What was typed while there was no address. It goes nowhere until the visitor lists one. */
  #unassigned: Secrets | undefined;
  /** A server may have echoed these into a document, so they stay hidden even after they are forgotten. */
  #sent = new Set<string>();

  constructor(private readonly onChange: () => void) {}

  /** The origins that hold a key or a token. */
  get origins(): string[] {
    return [...this.#byOrigin].filter(([, secrets]) => hasAny(secrets)).map(([origin]) => origin);
  }

  /** Every value that must stay out of links, storage and copied code. */
  get values(): string[] {
    return [...this.#sent, ...[...this.#byOrigin.values(), this.#unassigned ?? NO_SECRETS].flatMap(valuesOf)];
  }

  of(origin: string): Secrets {
    return this.#byOrigin.get(origin) ?? NO_SECRETS;
  }

  /** What the fields under a typed address show. */
  shownFor(origin: string | undefined): Secrets {
    return (origin ? this.#byOrigin.get(origin) : undefined) ?? this.#unassigned ?? NO_SECRETS;
  }

  set(origin: string | undefined, secrets: Secrets): void {
    if (origin) this.#byOrigin.set(origin, secrets);
    this.#unassigned = origin ? undefined : secrets;
    this.#changed();
  }

  dropUnassigned(): void {
    this.#unassigned = undefined;
  }

  forget(origin: string): void {
    this.#byOrigin.delete(origin);
    this.#changed();
  }

  /** Records values that are about to be sent. */
  noteSent(values: string[]): void {
    for (const value of values) this.#sent.add(value);
    this.#changed();
  }

  /** For a request for a document. The library sends them to no other origin. */
  credentialsFor(origin: string): Credentials | undefined {
    this.noteSent(valuesOf(this.of(origin)));
    return credentialsOf(this.of(origin), origin);
  }

  #changed(): void {
    this.onChange();
    redraw();
  }
}

export function credentialsOf(secrets: Secrets, origin: string): Credentials | undefined {
  const { key, header, token } = secrets;
  const given = (text: string) => text.trim() || undefined;
  return hasAny(secrets)
    ? { apiKey: given(key), apiKeyHeader: given(header), token: given(token), origins: [origin] }
    : undefined;
}
