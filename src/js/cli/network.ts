// From the flags and the environment to the library's options.
import { originOf } from "../connection.js";
import type { ClientOptions } from "../load-inline.js";
import { Misuse } from "./failure.js";

export interface NetworkFlags {
  json?: boolean;
  origin?: string[];
  timeout?: number;
  allowHttp?: boolean;
  allowLocal?: boolean;
}

export interface CallFlags extends NetworkFlags {
  registry?: boolean;
  caller?: string;
  signed?: boolean;
  allowUnverified?: boolean;
}

export function requireOrigin(typed: string): string {
  const origin = typed.includes("*") ? undefined : originOf(typed);
  // The text is not quoted, as it may hold a password.
  if (!origin) throw new Misuse('An address must be a domain or an http(s) URL, such as "example.com".');
  return origin;
}

export const targetOf = (typed: string, { registry }: CallFlags) => (registry ? { registry: typed } : typed);

function secretIn(variable: string): string | undefined {
  const secret = process.env[variable]?.trim();
  if (secret && !/^[ -~]+$/.test(secret)) throw new Misuse(`${variable} must be printable ASCII, on one line.`);
  return secret || undefined;
}

/** Where secrets may go. */
export const originsFor = (typed: string[], flags: NetworkFlags): string[] => [
  ...new Set([...typed, ...(flags.origin ?? [])].map(requireOrigin)),
];

/** `typed` are the addresses on the command line. */
export function optionsFor(typed: string[], flags: CallFlags): ClientOptions {
  const [apiKey, token] = [secretIn("SKILL_SHARING_API_KEY"), secretIn("SKILL_SHARING_TOKEN")];
  const [origins, { timeout, allowHttp, allowLocal, caller }] = [originsFor(typed, flags), flags];
  return {
    credentials: apiKey || token ? { apiKey, token, origins } : undefined,
    timeoutMs: timeout && Math.max(1, timeout * 1000),
    allowHttp,
    allowLocal,
    caller: caller ? { id: caller, type: caller.startsWith("cofay_") ? "cofay" : "ifay" } : undefined,
    trust: flags.signed ? "signed" : undefined,
    confirmUnverified: flags.allowUnverified ? () => true : undefined,
  };
}
