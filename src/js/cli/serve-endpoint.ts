// The MCP endpoint that `serve` adds to a provider.
import { refusal } from "../mcp/refusal.js";
import type { Handler } from "../server/types.js";
import { printAnyError } from "./failure.js";

export const MCP_PATH = "/mcp";

/** With `hasKey`, even a host that only connects needs the key, so that a missing one shows before a model's first call. */
export function mcpEndpoint(provider: Handler<unknown>, hasKey?: (request: Request) => unknown): Handler<unknown> {
  let handler: Handler<unknown> | undefined;
  return {
    async fetch(request, env, context) {
      if (hasKey && request.method !== "OPTIONS" && !hasKey(request)) return keyNeeded();
      const { createMcpHandler } = await import("../load-mcp-inline.js");
      handler ??= createMcpHandler(provider, { onError: printAnyError });
      return handler.fetch(request, env, context);
    },
  };
}

function keyNeeded(): Response {
  const headers = { "www-authenticate": 'Bearer realm="skills"' };
  return refusal(401, "Send the key of skill-sharing serve, as X-API-Key or as a Bearer token.", headers);
}
