// What a JavaScript value is, and whether JSON can hold it.

class Unwritable extends Error {}

/** Unlike `instanceof`, this also knows the objects of another realm. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** Older Workers give a `URL` no tag. */
export function isUrl(value: unknown): value is URL {
  return value instanceof URL || tagOf(value) === "URL";
}

/** Throws for whatever JSON would lose, at any depth. */
export function stringify(value: unknown): string {
  return write(value, typeof value === "string" ? undefined : refuseLoss);
}

/** Checks only the top level, which is faster. The validator reports whatever is wrong further down. */
export function stringifyDocument(document: unknown): string {
  return write(refuseLoss.call({}, "", document));
}

function write(value: unknown, replacer?: typeof refuseLoss): string {
  const text: string | undefined = JSON.stringify(value, replacer);
  if (text === undefined) throw new Unwritable(value === undefined ? "undefined" : `a ${typeof value}`);
  return text;
}

const WRITTEN_AS_EMPTY =
  /^((Weak)?(Map|Set)|Promise|RegExp|Error|Blob|File|FormData|Headers|Request|Response|URLSearchParams|\w+Stream|\w*ArrayBuffer|\w*Generator|[\w ]*Iterator( Helper)?)$/;

/** Stops at what `JSON.stringify` would silently turn into something else. */
function refuseLoss(this: Record<string, unknown>, name: string, value: unknown): unknown {
  if (typeof value === "bigint") throw new Unwritable("a BigInt");
  if (typeof value === "number" && !Number.isFinite(value)) throw new Unwritable(String(value));
  // JSON leaves such a member out of an object, but in an array it would write null.
  if (Array.isArray(this) && (typeof value === "function" || typeof value === "symbol")) {
    throw new Unwritable(`a ${typeof value}`);
  }
  if (typeof value !== "object") return value;
  // A Buffer and a Date have a `toJSON`, which has run by now.
  const original = this[name];
  if (ArrayBuffer.isView(original)) throw new Unwritable("bytes");
  if (value === null && tagOf(original) === "Date") throw new Unwritable("an invalid Date");
  if (WRITTEN_AS_EMPTY.test(tagOf(value))) throw new Unwritable(`a value of type ${tagOf(value)}`);
  // Node's streams have no tag. Other values that can be iterated in this way, such as an SDK's pages, are data.
  if (value && Symbol.asyncIterator in value && "pipe" in value) throw new Unwritable("a stream");
  return value;
}

/** Each JavaScript engine has its own message for a stack overflow. */
export function isOutOfStack(error: unknown): boolean {
  return error instanceof Error && /call stack|recursion/i.test(error.message);
}

/** Names what made `stringify` throw this error, such as "a BigInt". */
export function culpritOf(error: unknown): string {
  return error instanceof Unwritable ? error.message : "a cycle, a BigInt, or a value that throws when it is read";
}
