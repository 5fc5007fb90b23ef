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
    // Only browsers, which alone enforce CORS, have this global.
    mayBeCors: "crossOriginIsolated" in globalThis,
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
