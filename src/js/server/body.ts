import { onAbort } from "../abort.js";

/** Returns undefined past `maxBytes`. It fills one buffer, because a million small chunks would take far more room. */
export async function readUpTo(
  message: Request | Response,
  maxBytes: number,
  signal?: AbortSignal,
): Promise<Uint8Array | undefined> {
  // Firefox has no `Request.body`. Nor can it stream one, so the body exists in full already, and a `Blob` lets us
  // stop copying it at the limit.
  const stream = message.body === undefined ? (await message.blob()).stream() : message.body;
  const reader = stream?.getReader();
  if (signal) onAbort(signal, () => reader?.cancel().catch(() => {}));
  let bytes = new Uint8Array(0);
  let length = 0;
  for (;;) {
    const chunk = (await reader?.read())?.value;
    signal?.throwIfAborted();
    if (!chunk) return bytes.subarray(0, length);
    if (!ArrayBuffer.isView(chunk)) throw new TypeError("The body is not a stream of bytes.");
    const needed = length + chunk.length;
    if (needed > maxBytes) return void reader?.cancel().catch(() => {});
    if (needed > bytes.length) {
      const larger = new Uint8Array(Math.min(Math.max(needed, 2 * length), maxBytes));
      larger.set(bytes);
      bytes = larger;
    }
    bytes.set(chunk, length);
    length = needed;
  }
}

/** Whether a read failed because other code has read or locked the body, and not because the caller broke off. */
export function isAlreadyRead(error: unknown): boolean {
  const { name, message } = Object(error);
  return name === "TypeError" && /unusable|locked|disturbed|already/i.test(String(message));
}
