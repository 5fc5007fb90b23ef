// Which web pages may use the server. The provider's `cors` decides, and MCP wants any other page refused outright.
import { localhostAllowedOrigins, validateOriginHeader } from "@modelcontextprotocol/server";
import type { Setting } from "../handler.js";

/** A provider answers a preflight alike on every path, and does not ask for credentials. */
export function preflight({ url, headers }: Request, { fetchProvider }: Setting): Promise<Response> {
  return fetchProvider(new Request(url, { method: "OPTIONS", headers }));
}

/** Returns the value for `Access-Control-Allow-Origin`, or null if the page is not allowed. */
export async function allowedOrigin(request: Request, setting: Setting): Promise<string | null> {
  const allowed = (await preflight(request, setting)).headers.get("access-control-allow-origin");
  // Without TLS, a page can reach a local server under its own name, by DNS rebinding. So "any" is not enough there.
  if (allowed !== "*" || request.url.startsWith("https:")) return allowed;
  return validateOriginHeader(request.headers.get("origin"), localhostAllowedOrigins()).ok ? allowed : null;
}

export function withCors(response: Response, origin: string): Response {
  response.headers.set("access-control-allow-origin", origin);
  response.headers.set("access-control-expose-headers", "Retry-After, WWW-Authenticate");
  response.headers.append("vary", "Origin");
  return response;
}
