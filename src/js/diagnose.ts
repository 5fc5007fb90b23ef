// Reads what each runtime's `fetch` rejects with.
import type { NetworkFailure } from "./wasm/core.js";

interface PlatformError {
  message?: unknown;
  code?: unknown;
  syscall?: unknown;
  errors?: unknown;
  cause?: unknown;
}

/** Node's and Bun's codes for a failure of DNS, of the connection or of the certificate. */
const CONNECT_ERROR_CODES =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|ConnectionRefused|FailedToOpenSocket)$|CERT|^UNABLE_TO_VERIFY/;
/** Deno has no codes. Its message quotes the URL, which holds no space and so cannot imitate this. */
const DENO_CONNECT_ERROR = ": client error (Connect)";

const CORS_ADVICE =
  "In a browser, a likely cause is CORS: the server must send Access-Control-Allow-Origin, " +
  "and answer OPTIONS for a call or a request with credentials.";

const NODE_TIMEOUT_CODES = /^UND_ERR_(HEADERS|BODY)_TIMEOUT$/;
const NODE_TIMEOUT_ADVICE =
  "Node's own fetch gives up on a server that is silent for 300 s, whatever timeoutMs is. " +
  "Ask the provider to let you poll, or pass a fetch with a longer headersTimeout and bodyTimeout.";

/** What a platform says when it will not make a request at all, however often it is asked. */
const REFUSALS: [message: RegExp, advice: string][] = [
  [
    /^Too many (subrequests|API requests)/i,
    "This Worker's request has used up its subrequests. " +
      "Raise pollIntervalMs, or keep the execution and pass it to waitFor in a later request.",
  ],
  [/^Disallowed operation called within global scope/, "A Worker can make calls only while it handles a request."],
  [/^Requires net access to /, "Give Deno access to that host with --allow-net."],
];

/** For an error that `fetch` itself rejected with, before there was a response. */
export function diagnoseFetch(thrown: unknown): NetworkFailure {
  const failure = diagnose(thrown);
  const refusal = REFUSALS.find(([message]) => message.test(failure.detail));
  if (refusal) return { ...failure, neverConnected: true, isPermanent: true, advice: refusal[1] };
  // Only browsers, which alone enforce CORS, have this global.
  return "crossOriginIsolated" in globalThis ? { ...failure, advice: failure.advice ?? CORS_ADVICE } : failure;
}

export function diagnose(thrown: unknown): NetworkFailure {
  const error: PlatformError = Object(thrown);
  const cause: PlatformError = Object(error.cause);
  const message = [cause.message, cause.code, error.message, thrown].find((text) => text && typeof text === "string");
  return {
    // Deno's URL would bring the query, and with it a call's inputs, into our message.
    detail: String(message ?? "no reason given").replace(
      /^error sending request (from \S+ )?for (url )?\S+( \(\S+\))?: /,
      "",
    ),
    // Browsers and Workers never say whether a connection was opened, so there this is always false.
    neverConnected: isConnectError(error) || isConnectError(cause),
    isPermanent: false,
    advice: NODE_TIMEOUT_CODES.test(String(cause.code ?? error.code)) ? NODE_TIMEOUT_ADVICE : undefined,
  };
}

function isConnectError({ code, syscall, errors, message }: PlatformError): boolean {
  if (Array.isArray(errors) && errors.length > 0) return errors.every((attempt) => isConnectError(Object(attempt)));
  return (
    syscall === "connect" ||
    syscall === "getaddrinfo" ||
    (typeof code === "string" && CONNECT_ERROR_CODES.test(code)) ||
    (typeof message === "string" && message.includes(DENO_CONNECT_ERROR))
  );
}
