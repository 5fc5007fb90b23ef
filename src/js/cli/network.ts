// From the flags and the environment to the library's options.
import type { ClientOptions } from "../load-inline.js";
import { originOf } from "../wasm/core.js";
import { UsageError } from "./failure.js";
import { credentialsFor } from "./secrets.js";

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

function requireOrigin(address: string): string {
  const origin = address.includes("*") ? undefined : originOf(address);
  // The text is not quoted, as it may hold a password.
  if (!origin) throw new UsageError('An address must be a domain or an http(s) URL, such as "example.com".');
  return origin;
}

export const targetOf = (target: string, { registry }: CallFlags) => (registry ? { registry: target } : target);

/** Where secrets may go. */
export const originsFor = (addresses: string[], flags: NetworkFlags): string[] => [
  ...new Set([...addresses, ...(flags.origin ?? [])].map(requireOrigin)),
];

/** `addresses` are the targets that were typed on the command line. */
export function optionsFor(addresses: string[], flags: CallFlags): ClientOptions {
  const { timeout, allowHttp, allowLocal, caller } = flags;
  return {
    credentials: credentialsFor(originsFor(addresses, flags)),
    timeoutMs: timeout && Math.max(1, timeout * 1000),
    allowHttp,
    allowLocal,
    caller: caller ? { id: caller, type: caller.startsWith("cofay_") ? "cofay" : "ifay" } : undefined,
    trust: flags.signed ? "signed" : undefined,
    confirmUnverified: flags.allowUnverified ? () => true : undefined,
  };
}
