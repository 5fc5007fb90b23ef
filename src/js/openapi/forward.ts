// The `run` of an imported skill. `src/openapi/call` builds the request and reads the reply, and this sends it.
import { onAbort } from "../abort.js";
import { sendOnce } from "../connection.js";
import { diagnose } from "../diagnose.js";
import { SkillError, inCore } from "../error.js";
import { readUpTo } from "../server/body.js";
import { JsonText } from "../server/json-text.js";
import { newRequest } from "../server/new-request.js";
import type { Principal, RunContext } from "../server/types.js";
import { stringify } from "../values.js";
import { type ApiRequest, type CallSetup, buildRequest, hideSecrets, readReply, redirectFor } from "../wasm/openapi.js";
import { type Pairs, headerPairs } from "./options.js";
import type { OpenApiOptions } from "./types.js";

const DEFAULT_MAX_BYTES = 8 * 1024 * 1024;
const MOST_REDIRECTS = 5;
/** A provider has the same deadline, and its `timeout` status must come first. Ours is for a `run` that is called directly. */
const GRACE_MS = 250;
/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

type Fetch = NonNullable<OpenApiOptions["fetch"]>;

interface Exchange {
  /** It is kept until the body is read, because Node ignores an abort once the request has been garbage-collected. */
  request: Request;
  response: Response;
  /** Undefined if it is too large. */
  body: Uint8Array | undefined;
}

/** Returns a function that makes the `run` of one operation. `label` is that operation's method and path. */
export function forwarder<P extends Principal>(
  options: OpenApiOptions<P>,
  fixedHeaders: Pairs,
  secretValues: string[],
) {
  const { fetch, headers, timeoutMs } = options;
  const maxBytes = options.maxBytes ?? DEFAULT_MAX_BYTES;

  return (plan: string, label: string) => (inputs: Record<string, unknown>, context: RunContext<P>) =>
    untilStopped(context?.signal, timeoutMs, async (signal) => {
      const own =
        typeof headers === "function" ? headerPairs(await headers(context), "options.headers()") : fixedHeaders;
      const setup = { plan, secretValues, headers: own };
      const request = inCore(() => buildRequest(setup, stringify(inputs)));
      const { response, body } = await exchange(fetch ?? globalThis.fetch, request, signal, maxBytes).catch((error) => {
        // The error itself is not passed on, since it may quote a URL or a header that holds a secret.
        throw new Error(`The call to ${label} failed: ${hideSecrets(setup, diagnose(error).detail)}`);
      });
      if (!body && response.ok) {
        throw new SkillError(
          "EXECUTION_FAILED",
          `The API took the call, but its reply is larger than ${maxBytes} bytes.`,
        );
      }
      return outputOf(setup, label, response, body ?? new Uint8Array(0));
    });
}

/** Rejects as soon as the signal aborts or the time is up, even if a `fetch` that was passed in takes no notice. */
async function untilStopped<T>(
  outer: AbortSignal | undefined,
  timeoutMs: number | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  outer?.throwIfAborted();
  const controller = new AbortController();
  const { signal } = controller;
  const stopped = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  const timeOut = () =>
    controller.abort(new SkillError("INVOCATION_TIMEOUT", `The API did not answer within ${timeoutMs} ms.`));
  const unsubscribe = outer && onAbort(outer, () => controller.abort(outer.reason));
  const timer = timeoutMs ? setTimeout(timeOut, Math.min(timeoutMs + GRACE_MS, LONGEST_TIMER_MS)) : undefined;
  try {
    return await Promise.race([stopped, work(signal)]);
  } finally {
    clearTimeout(timer);
    unsubscribe?.();
  }
}

async function exchange(fetch: Fetch, first: ApiRequest, signal: AbortSignal, maxBytes: number): Promise<Exchange> {
  let { method, url, headers, body } = first;
  for (let redirects = 0; ; redirects++) {
    signal.throwIfAborted();
    const request = newRequest(url, { method, headers, body, redirect: "manual", credentials: "omit" }, signal);
    const response = await sendOnce(fetch, request);
    const location = response.headers.get("location");
    const next = location !== null && redirects < MOST_REDIRECTS && redirectFor(method, url, response.status, location);
    // The signal also stops a body that comes from a `fetch` which was passed in.
    if (!next) return { request, response, body: await readUpTo(response, maxBytes, signal) };
    response.body?.cancel().catch(() => {});
    [method, url] = next;
    headers = headers.filter(([name]) => name.toLowerCase() !== "content-type");
    body = null;
  }
}

function outputOf(setup: CallSetup, label: string, { status, headers }: Response, body: Uint8Array): unknown {
  const { contentType, bytes } = asUtf8(headers.get("content-type") ?? "", body);
  const outcome = readReply(setup, status, contentType, headers.get("location"), bytes);
  switch (outcome.kind) {
    case "json":
      return outcome.text === "null" ? null : new JsonText(outcome.text);
    case "text":
      return outcome.text;
    case "file":
      return new Blob([outcome.bytes], { type: outcome.type });
    case "refusal":
      throw new SkillError("EXECUTION_FAILED", outcome.message, { details: JSON.parse(outcome.details) });
    case "fault":
      throw new Error(`The call to ${label} ${outcome.problem}`);
  }
}

/** Decodes text that names another character set, so that it becomes a string and its secrets are found. */
function asUtf8(contentType: string, bytes: Uint8Array): { contentType: string; bytes: Uint8Array } {
  const [, mediaType, charset] = /^(text\/[^;]*|[^;]*[/+](?:json|xml)) *;.*charset="?([\w-]+)/i.exec(contentType) ?? [];
  if (!mediaType || !charset || /^utf-?8$/i.test(charset)) return { contentType, bytes };
  try {
    return { contentType: mediaType, bytes: new TextEncoder().encode(new TextDecoder(charset).decode(bytes)) };
  } catch {
    // This runtime does not know the character set.
    return { contentType, bytes };
  }
}
