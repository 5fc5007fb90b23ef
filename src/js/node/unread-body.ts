// The body of a request that no middleware has read.
import type { NodeRequest } from "./types.js";

/** The limits on what is discarded of a body that the handler did not want. */
const DISCARD_MS = 2000;
const DISCARD_BYTES = 16 * 1024 * 1024;

export class UnreadBody {
  /** The iterator is never closed, because that would destroy the socket before the response is sent. */
  #chunks: AsyncIterator<Uint8Array | string> | undefined;
  #isDiscarded = false;

  /** `onBroken` hears of a read that failed, which may be the first sign that the caller has left. */
  constructor(
    private readonly request: NodeRequest,
    private readonly onBroken: () => void,
  ) {}

  /** It reads only when it is asked to, so a handler that stops at its limit holds no more than that. */
  stream(): ReadableStream<Uint8Array> {
    const pull = async (controller: ReadableStreamDefaultController<Uint8Array>) => {
      if (this.#isDiscarded) throw new Error("The rest of the request's body was discarded when the response ended.");
      const { done, value } = await this.#next().catch((error) => {
        this.onBroken();
        throw error;
      });
      if (done) controller.close();
      else controller.enqueue(typeof value === "string" ? new TextEncoder().encode(value) : value);
    };
    return new ReadableStream({ pull }, { highWaterMark: 0 });
  }

  /**
   * Drops what is still to come, so that the connection can be used again, and closes it if that takes too long.
   * Closing it at once would reset it, and a caller that is still sending would then never read its 413.
   */
  async discardRest(): Promise<void> {
    if (this.request.complete) return;
    this.#isDiscarded = true;
    const timer = setTimeout(() => this.request.destroy(), DISCARD_MS);
    try {
      for (let bytes = 0; bytes < DISCARD_BYTES;) {
        const { done, value } = await this.#next();
        if (done) return clearTimeout(timer);
        bytes += value.length;
      }
    } catch {
      // The caller has hung up, which is the usual way for this to end.
      clearTimeout(timer);
    }
  }

  #next(): Promise<IteratorResult<Uint8Array | string>> {
    return (this.#chunks ??= this.request[Symbol.asyncIterator]()).next();
  }
}
