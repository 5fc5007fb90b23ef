// One request on its way to a `fetch` handler, and the response on its way back.
import { type Target, urlOf } from "./address.js";
import { refusal } from "./refusal.js";
import { type ConvertedRequest, convertRequest } from "./request.js";
import { writeBody, writeHead } from "./response.js";
import type { NodeRequest, NodeResponse } from "./types.js";
import { UnreadBody } from "./unread-body.js";

/** A standard Request cannot have these methods. */
const FORBIDDEN_METHODS = new Set(["CONNECT", "TRACE", "TRACK"]);

export class Exchange {
  readonly #disconnect = new AbortController();
  readonly #unread: UnreadBody | undefined;
  /** It is held until the end, because Node's Request stops following a signal once it is garbage collected. */
  #converted: ConvertedRequest | undefined;

  constructor(
    private readonly incoming: NodeRequest,
    private readonly outgoing: NodeResponse,
  ) {
    const onClose = () => outgoing.writableEnded || this.#disconnect.abort();
    // The request's own `close` event will not do, as it also comes when the body has been read.
    outgoing.on("close", onClose);
    // The caller may have left while earlier middleware was at work.
    if (incoming.socket.destroyed) onClose();
    // Express 4 sets `body` to {} even when no parser has read it, so only the stream can tell.
    if (!incoming.readableDidRead && !incoming.readableEnded) this.#unread = new UnreadBody(incoming, onClose);
  }

  /** Returns the handler's response, or a refusal of what no Request can express. */
  async ask(fetch: (request: Request) => Response | Promise<Response>, target: Target | undefined): Promise<Response> {
    const { incoming } = this;
    if (!target) return refusal(400, "The request's path must start with a slash, and have no dot segments.");
    const url = urlOf(incoming, target);
    if (!url) return refusal(400, "The request's Host header is not a host.");
    if (FORBIDDEN_METHODS.has(incoming.method ?? "")) return refusal(501, `No address takes ${incoming.method}.`);

    const { signal } = this.#disconnect;
    this.#converted = convertRequest(incoming, url, this.#unread, signal);
    try {
      const response = await fetch(this.#converted.request);
      if (typeof response?.status !== "number") throw new TypeError("The handler's fetch must return a Response.");
      const refused = response.ok ? undefined : this.#converted.bodyRefusal();
      return refused ? withCorsOf(response, refused) : response;
    } catch (error) {
      // These two failures are the caller's doing, so the operator is not troubled with them.
      if (signal.aborted && isDisconnect(error)) return refusal(400, "The request broke off.");
      const refused = this.#converted.bodyRefusal();
      if (refused) return refused;
      throw error;
    }
  }

  async send(response: Response): Promise<void> {
    const { incoming, outgoing } = this;
    const { signal } = this.#disconnect;
    // Other middleware may have answered meanwhile, as one for timeouts does.
    if (signal.aborted || outgoing.headersSent) return response.body?.cancel();
    writeHead(response, outgoing);
    let unwritten: Uint8Array | undefined;
    if (incoming.method === "HEAD") await response.body?.cancel();
    else if (response.body) unwritten = await writeBody(response.body, outgoing, signal);
    // This comes first, because once the response has ended Node would read the rest itself, with no limit.
    void this.#unread?.discardRest();
    outgoing.end(unwritten);
  }
}

function isDisconnect(error: unknown): boolean {
  const { name, code } = Object(error);
  return name === "AbortError" || code === "ECONNRESET";
}

/** The handler knows only that it could not read the body. Its CORS headers let a page read our better explanation. */
function withCorsOf(original: Response, replacement: Response): Response {
  for (const [name, value] of original.headers) {
    if (name.startsWith("access-control-") || name === "vary") replacement.headers.set(name, value);
  }
  return replacement;
}
