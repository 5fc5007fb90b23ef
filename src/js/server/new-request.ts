/** Returns a Request whose signal aborts when `signal` does. */
export function newRequest(url: string, init: RequestInit, signal: AbortSignal): Request {
  try {
    return new Request(url, { ...init, signal });
  } catch {
    // Vitest 3 pairs jsdom's `AbortController` with Node's `Request`, which refuses its signals. Any other cause
    // throws again here.
    return Object.defineProperty(new Request(url, init), "signal", { value: signal });
  }
}
