// Puts a document into the form that Rust reads: UTF-8 bytes.
import { SkillError } from "../error.js";
import { culpritOf, tagOf } from "../values.js";

/** As in `src/openapi/limits.rs`. */
const MAX_BYTES = 64 * 1024 * 1024;
const MAX_NESTING = 200;

export function documentBytes(document: unknown): Uint8Array {
  if (typeof document === "string") return new TextEncoder().encode(document.slice(0, MAX_BYTES + 1));
  if (ArrayBuffer.isView(document)) return new Uint8Array(document.buffer, document.byteOffset, document.byteLength);
  if (tagOf(document).endsWith("ArrayBuffer")) return new Uint8Array(document as ArrayBuffer);
  if (!["Object", "Array", "Module"].includes(tagOf(document))) {
    throw new TypeError(
      "The document must be JSON or YAML, as text or bytes, or a parsed value. Read or await it first.",
    );
  }
  checkSize(document);
  try {
    return documentBytes(JSON.stringify(document));
  } catch (cause) {
    throw new TypeError(`The document holds ${culpritOf(cause)}, which JSON cannot.`, { cause });
  }
}

/** A YAML parser makes one object of an anchor and its aliases, so a small value may take gigabytes to write out. */
function checkSize(document: unknown): void {
  let bytes = 0;
  const sizes = new Map<object, number>();
  const measure = (value: unknown, depth: number): void => {
    if (typeof value !== "object" || value === null) {
      bytes += typeof value === "string" ? value.length + 2 : 1;
      return;
    }
    if (depth > MAX_NESTING) {
      throw refusal(
        "too-deep",
        `has a cycle, or is nested more than ${MAX_NESTING} levels deep. Keep its $refs unresolved.`,
      );
    }
    const start = bytes;
    const known = sizes.get(value);
    bytes += known ?? 2;
    if (known === undefined) {
      const isArray = Array.isArray(value);
      for (const key of Object.keys(value)) {
        bytes += isArray ? 1 : key.length + 4;
        measure((value as Record<string, unknown>)[key], depth + 1);
      }
      // A small object is measured again sooner than it is looked up.
      if (bytes - start > 4096) sizes.set(value, bytes - start);
    }
    if (bytes > MAX_BYTES)
      throw refusal("too-large", "is larger than 64 MiB as JSON. Check for aliases that multiply.");
  };
  measure(document, 1);
}

function refusal(reason: SkillError["reason"], problem: string): SkillError {
  return Object.assign(new SkillError("VALIDATION_ERROR", `The OpenAPI document ${problem}`), { reason });
}
