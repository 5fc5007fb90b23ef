// The page's `fetch`: the demo's address is answered in the page, and any other by the network.
import { isDemo } from "./demo/address.js";
import { DOCUMENT_BYTES, readUpTo } from "./streams.js";

export async function send(request: Request): Promise<Response> {
  return isDemo(request.url) ? (await import("./demo/provider.js")).answer(request) : fetch(request);
}

/** The start of a reply's body, which the library can still read. */
export async function peek(response: Response, maxBytes: number): Promise<string> {
  return readUpTo(response.clone().body, maxBytes).then(
    (blob) => blob.text(),
    () => "",
  );
}

export const isKeyDocumentUrl = (url: string): boolean => new URL(url).pathname === "/.well-known/fayid";

/** Keeps the last document that was served, as it was written, even if the library refuses it. */
export class Recorder {
  text: Promise<string> | undefined;

  fetch = async (request: Request): Promise<Response> => {
    const response = await send(request);
    if (response.ok && !isKeyDocumentUrl(request.url)) this.text = peek(response, DOCUMENT_BYTES);
    return response;
  };
}
