// The checks for authors, which only the command line loads. They are in a module of their own, so that no app ships them.
import { documentArgument } from "./arguments.js";
import { drive } from "./drive.js";
import { startInline } from "./start-inline.js";
import type { CommonOptions, Diagnostic, Trust, Validation } from "./types.js";
import encoded from "./wasm/audit-inline.js";
import * as audit from "./wasm/audit.js";

startInline(encoded, (module) => audit.initSync({ module }));

export interface Review {
  /** Null if the document is not JSON. */
  kind: "descriptor" | "index" | null;
  validation: Validation;
}

export interface Audit {
  url: string;
  valid: boolean;
  /** How many descriptors were fetched. */
  descriptors: number;
  trust?: Trust;
  errors: (Diagnostic & { url: string })[];
  warnings: (Diagnostic & { url: string })[];
  truncated?: true;
}

export function review(document: Uint8Array): Promise<Review> {
  return drive({}, (checked, hooks) => audit.review(documentArgument(document), checked, hooks));
}

export async function download(url: string, options: CommonOptions): Promise<Uint8Array> {
  return (await drive<{ output: Uint8Array }>(options, (checked, hooks) => audit.download(url, checked, hooks))).output;
}

/** `timeoutMs` is for each request. */
export function auditProvider(domain: string, requiresCors: boolean, given: CommonOptions): Promise<Audit> {
  const { timeoutMs = 10_000, ...options } = given;
  return drive(options, (checked, hooks) => audit.auditProvider(domain, requiresCors, timeoutMs, checked, hooks));
}
