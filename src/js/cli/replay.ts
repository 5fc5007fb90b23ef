// `invoke` reads a descriptor to learn the types of the inputs, and the call then asks for it again. Passing the
// descriptor as an object would save that request, but the library would no longer know which origin served it, and
// could not check the proof against that origin. So the call is given the same replies instead.

/** A descriptor, a redirect to it, or a refusal that makes the library ask again with credentials. */
const REPLAYED_STATUSES = new Set([200, 301, 302, 303, 307, 308, 401, 403, 404]);

/** A request that has other credentials, or that must bypass caches, is a different request. */
const keyOf = ({ method, url, cache, headers }: Request) => JSON.stringify([method, url, cache, [...headers]]);

/** A `fetch` that gives each recorded reply once more, and otherwise uses the global `fetch`. */
export class Replay {
  #replies = new Map<string, () => Response>();
  #isRecording = false;

  async record<T>(makeRequests: () => Promise<T>): Promise<T> {
    this.#isRecording = true;
    try {
      return await makeRequests();
    } finally {
      this.#isRecording = false;
    }
  }

  fetch = async (request: Request, init?: RequestInit): Promise<Response> => {
    const key = keyOf(request);
    if (this.#isRecording) return this.#keep(key, await globalThis.fetch(request, init));
    const reply = this.#replies.get(key);
    this.#replies.delete(key);
    if (reply) return reply();
    // The call is past its descriptor, so any later request for that must reach the server.
    this.#replies.clear();
    return globalThis.fetch(request, init);
  };

  /** The body is copied as the library reads it, so that the library's limits on size and time still apply. */
  #keep(key: string, response: Response): Response {
    const { status, headers, body, redirected } = response;
    if (redirected || !REPLAYED_STATUSES.has(status)) return response;
    const chunks: Uint8Array[] = [];
    const copier = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        chunks.push(chunk);
        controller.enqueue(chunk);
      },
    });
    this.#replies.set(key, () => new Response(Buffer.concat(chunks), { status, headers }));
    return new Response(body?.pipeThrough(copier), { status, headers });
  }
}
