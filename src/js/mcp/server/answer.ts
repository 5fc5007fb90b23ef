// Answers one HTTP request of an MCP host. Nothing is kept for the next, so any process can answer that.
//
//   the page's origin ─► the body ─► the provider's index, as the caller sees it ─► the SDK ─► a list, or a call
import { createMcpHandler, readRequestBody } from "@modelcontextprotocol/server";
import type { Setting } from "../handler.js";
import { Caller, Refused } from "./caller.js";
import { allowedOrigin, preflight, withCors } from "./origins.js";
import { refusal } from "../refusal.js";
import { serverFor } from "./tools.js";

const PARSE_ERROR = -32700;

export async function answer(request: Request, setting: Setting): Promise<Response> {
  const origin = request.headers.has("origin") ? await allowedOrigin(request, setting) : undefined;
  if (origin === null) return refusal(403, "Pages of this origin are not allowed. The provider's cors must list it.");
  if (request.method === "OPTIONS") return preflight(request, setting);
  const response = await answerMessage(request, setting).catch((error) => {
    if (error instanceof Refused) return error.response;
    setting.notifyOperator(error);
    return refusal(500, "The server failed.");
  });
  return origin === undefined ? response : withCors(response, origin);
}

async function answerMessage(request: Request, setting: Setting): Promise<Response> {
  if (request.method !== "POST") {
    return refusal(405, "This is an MCP server with no sessions, which takes only POST.", { allow: "POST, OPTIONS" });
  }
  const caller = new Caller(request, setting);
  // Wrong credentials are refused here, so a host hears of them as it connects.
  const index = await caller.readIndex();
  const parsedBody = await readJson(request, setting.maxBytes);
  // The SDK hears only of a hang-up that comes after it has started.
  if (request.signal.aborted) return refusal(400, "The request broke off.");
  // A batch does not count. One of its calls may have run, so it must get no 401, after which a host sends it again.
  const isCall = Object(parsedBody).method === "tools/call";

  const sdk = createMcpHandler(({ era }) => serverFor({ caller, index, setting, era }), {
    // A stream has the SDK's keep-alive comments, which stop a proxy from ending a slow call.
    responseMode: isCall ? "sse" : "auto",
  });
  const response = await sdk.fetch(request, { parsedBody });
  return isCall ? unlessChallenged(response, caller) : response;
}

async function readJson(request: Request, maxBytes: number): Promise<unknown> {
  if (request.bodyUsed) throw new TypeError("The request's body was read before the MCP handler got it.");
  try {
    const body = await readRequestBody(request, maxBytes);
    if (!body.tooLarge) return JSON.parse(body.text);
  } catch {
    throw new Refused(refusal(400, "The request's body is not JSON.", {}, PARSE_ERROR));
  }
  throw new Refused(refusal(413, `The request is larger than ${maxBytes} bytes.`));
}

/**
 * A host signs its user in only after an HTTP 401, but the SDK opens its stream before the provider has been asked. So
 * the response is held until the stream has something to say.
 */
async function unlessChallenged(response: Response, caller: Caller): Promise<Response> {
  const reader = response.body?.getReader();
  if (!reader) return response;
  const first = await reader.read();
  if (caller.challenge) {
    await reader.cancel();
    return caller.challenge;
  }
  const pass = (chunk: typeof first, stream: ReadableStreamDefaultController) =>
    chunk.done ? stream.close() : stream.enqueue(chunk.value);
  const body = new ReadableStream({
    start: (stream) => pass(first, stream),
    pull: async (stream) => pass(await reader.read(), stream),
    cancel: (reason) => reader.cancel(reason),
  });
  return new Response(body, response);
}
