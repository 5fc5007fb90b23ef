// The secrets for the service behind imported skills, from `SKILL_SHARING_SECRET_{SCHEME}`.
import { UsageError } from "./failure.js";
import type { NetworkFlags } from "./network.js";
import { printWarning } from "./problems.js";
import { clipped, printable, stderr } from "./terminal.js";

const PREFIX = "SKILL_SHARING_SECRET_";
const LISTED_VARIABLES = 20;

/** Remembers which schemes were asked for, so that it can tell the user which variables count. */
export class UpstreamSecrets {
  readonly #secrets = new Map<string, string | undefined>();

  read = (scheme: string): string | undefined => {
    const variable = PREFIX + scheme.replace(/[^A-Za-z0-9]/g, "_").toUpperCase();
    this.#secrets.set(variable, process.env[variable]?.trim() || undefined);
    return this.#secrets.get(variable);
  };

  hide(text: string): string {
    let hidden = text;
    for (const secret of this.#secrets.values()) if (secret) hidden = hidden.replaceAll(secret, "[redacted]");
    return hidden;
  }

  printVariables(): void {
    const states = Array.from(
      this.#secrets,
      ([name, secret]) => `${clipped(name, 100)} (${secret ? "set" : "not set"})`,
    );
    const listed = states.slice(0, LISTED_VARIABLES).join(", ") + (states.length > LISTED_VARIABLES ? ", …" : "");
    if (listed) stderr.line(printable(`Secrets for the service: ${listed}`));
  }

  warnOfUnusedVariables(why: string): void {
    for (const [name, value] of Object.entries(process.env)) {
      const isUnused = name.toUpperCase().startsWith(PREFIX) && value && !this.#secrets.has(name);
      if (isUnused) printWarning(`${name} is not used, as ${why}.`);
    }
  }
}

export function requireEncryption({ protocol, hostname, origin }: URL, { allowHttp }: NetworkFlags): void {
  const isLoopback = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
  if (protocol !== "http:" || isLoopback || allowHttp) return;
  throw new UsageError(
    `${origin} is plain http, where others could read what is sent. Use https, or add --allow-http.`,
  );
}
