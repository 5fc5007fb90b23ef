// The page's `fetch`: the demo's address is answered in the page, and any other by the network.
import { isDemo } from "./demo/address.js";
import { DOCUMENT_BYTES, readUpTo } from "./streams.js";

/** A person is watching, and decides whether to go on waiting or to try again. So the library does neither. */
export const LEAVE_IT_TO_THE_VISITOR = { timeoutMs: Infinity, retry: { max_attempts: 1 } };

const ERROR_BODY_BYTES = 20_000;

export async function send(request: Request): Promise<Response> {
  if (isDemo(request.url)) return (await import("./demo/provider.js")).answer(request);
  // An author who has just mended a file must not be shown the browser's cached copy.
  return fetch(request, { cache: "no-store" });
}

/** The start of a reply's body, which the library can still read. */
export async function peek(response: Response, maxBytes: number): Promise<string> {
  return readUpTo(response.clone().body, maxBytes).then(
    (blob) => blob.text(),
    () => "",
  );
}

export const isKeyDocumentUrl = (url: string): boolean => new URL(url).pathname === "/.well-known/fayid";

/** A request for a document has failed. `error` is the library's. */
export class ReadingError extends Error {
  constructor(
    readonly error: unknown,
    /** The document that was served, if there was one. */
    readonly text?: string,
    /** The start of the body that came with an error status. */
    readonly errorBody?: string,
  ) {
    super("A document could not be read.");
  }
}

/** Keeps the last reply as it was written, even if the library refuses it. */
export class Recorder {
  text: Promise<string> | undefined;
  /** Whether any reply let the page see a `Link` header. */
  sawLinkHeader = false;
  #errorBody: Promise<string> | undefined;

  fetch = async (request: Request): Promise<Response> => {
    const response = await send(request);
    if (isKeyDocumentUrl(request.url)) return response;
    this.sawLinkHeader ||= response.headers.has("link");
    if (response.ok) this.text = peek(response, DOCUMENT_BYTES);
    else this.#errorBody = peek(response, ERROR_BODY_BYTES);
    return response;
  };

  async failure(error: unknown): Promise<ReadingError> {
    // By now the library has read each body, or has ended its request.
    return new ReadingError(error, await this.text, await this.#errorBody);
  }
}
