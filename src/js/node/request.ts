// Makes a standard Request of a Node request.
import { newRequest } from "../server/new-request.js";
import { restoreBody } from "./parsed-body.js";
import type { NodeRequest } from "./types.js";
import type { UnreadBody } from "./unread-body.js";

export interface ConvertedRequest {
  request: Request;
  /** Returns the response that refuses the body, if a parser has spoilt it and the handler has tried to read it. */
  bodyRefusal(): Response | undefined;
}

/** `unread` is undefined if middleware has read the body. */
export function convertRequest(
  incoming: NodeRequest,
  url: string,
  unread: UnreadBody | undefined,
  signal: AbortSignal,
): ConvertedRequest {
  const { method = "GET" } = incoming;
  const headers = headersOf(incoming);
  let bodyRefusal: Response | undefined;

  function bodyOf(): ReadableStream<Uint8Array> | Uint8Array | null {
    if (method === "GET" || method === "HEAD" || headers.get("content-length") === "0") return null;
    if (unread) return unread.stream();
    // A provider tells its operator of this mistake, and how to mend it.
    if (incoming.body === undefined) return failingStream("Middleware has already read the request's body.");
    // These describe the bytes on the wire, which the parser may have inflated or decoded.
    headers.delete("content-encoding");
    headers.delete("content-length");
    const restored = restoreBody(incoming.body, headers.get("content-type"));
    if (restored instanceof Response) {
      // The refusal waits until the body is read, so that the handler's 401 or 404 comes first.
      return failingStream("The request's body could not be restored after parsing.", () => (bodyRefusal = restored));
    }
    headers.set("content-length", String(restored.length));
    return restored;
  }

  const body = bodyOf();
  const request = newRequest(url, { method, headers, body, duplex: "half" } as RequestInit, signal);
  return { request, bodyRefusal: () => bodyRefusal };
}

function headersOf(incoming: NodeRequest): Headers {
  const headers = new Headers();
  for (const [name, value = []] of Object.entries(incoming.headers)) {
    // Node has taken the chunks apart, and HTTP/2 lists its method and path among the headers.
    if (name === "transfer-encoding" || name.startsWith(":")) continue;
    for (const one of [value].flat()) headers.append(name, one);
  }
  if (incoming.headers["transfer-encoding"]) headers.delete("content-length");
  return headers;
}

function failingStream(message: string, onRead?: () => void): ReadableStream<Uint8Array> {
  function pull(): never {
    onRead?.();
    throw new TypeError(message);
  }
  return new ReadableStream({ pull }, { highWaterMark: 0 });
}
