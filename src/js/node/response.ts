// Writes a standard Response to a Node response.
import type { NodeResponse } from "./types.js";

/** Earlier middleware may have set these too, and both values count. */
const LIST_HEADERS = new Set(["set-cookie", "vary"]);

export function writeHead({ status, headers }: Response, outgoing: NodeResponse): void {
  outgoing.statusCode = status;
  for (const [name, value] of headers) {
    const earlier = LIST_HEADERS.has(name) ? outgoing.getHeader(name) : undefined;
    outgoing.setHeader(name, earlier === undefined ? value : [earlier, value].flat().map(String));
  }
  // A caller must hear that a stream of events is open, although its first event may be far off.
  if (headers.get("content-type")?.startsWith("text/event-stream")) outgoing.flushHeaders?.();
}

/**
 * Reads no faster than the caller does, and cancels the body if the caller leaves. It does not end the response.
 * A body of one chunk is returned instead of written: given that at the end, Node sends it with a Content-Length.
 */
export async function writeBody(
  body: ReadableStream<Uint8Array>,
  outgoing: NodeResponse,
  disconnect: AbortSignal,
): Promise<Uint8Array | undefined> {
  const reader = body.getReader();
  let resume: (() => void) | undefined;
  outgoing.on("drain", () => resume?.());
  outgoing.on("close", () => {
    if (!disconnect.aborted) return;
    // If the body has failed, a read below reports that.
    reader.cancel().catch(() => {});
    resume?.();
  });

  async function write(chunk: Uint8Array): Promise<void> {
    if (!disconnect.aborted && !outgoing.write(chunk)) await new Promise<void>((resolve) => (resume = resolve));
  }

  const first = await reader.read();
  if (first.done) return undefined;
  const second = reader.read();
  if (await endsAtOnce(second)) return first.value;
  await write(first.value);
  for (let next = await second; !next.done; next = await reader.read()) await write(next.value);
  return undefined;
}

function endsAtOnce(read: Promise<{ done: boolean }>): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(false), 0);
    read.then(({ done }) => (clearTimeout(timer), resolve(done)), reject);
  });
}
