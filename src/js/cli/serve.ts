// `skill-sharing serve`
import { once } from "node:events";
import { stat } from "node:fs/promises";
import { type Server, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { pathToFileURL } from "node:url";
import { getRequestListener } from "@hono/node-server";
import { SkillError } from "../load-inline.js";
import { isProvider } from "../mcp/is-provider.js";
import type { Handler } from "../server/types.js";
import { UsageError, printAnyError } from "./failure.js";
import { describeSystemError } from "./files.js";
import type { ImportFlags, Session } from "./import-flags.js";
import { MCP_PATH, mcpEndpoint } from "./serve-endpoint.js";
import { counted, stderr, stdout, printable, toJson } from "./terminal.js";

interface Flags extends ImportFlags {
  port?: number;
}

const HOST = "127.0.0.1";
const DEFAULT_PORT = 8787;

async function load(file: string): Promise<Handler<unknown>> {
  const module = await stat(file)
    .then(() => import(pathToFileURL(file).href))
    .catch((error) => {
      // The module may have its own copy of the package, and so of this class.
      if (error?.name === "SkillError") throw Object.assign(new SkillError(error.code, error.message), error);
      throw new UsageError(`Cannot load ${file}: ${describeSystemError(Object(error)) ?? String(error)}`);
    });
  if (typeof module.default?.fetch === "function") return module.default;
  throw new UsageError(`${file} must have a provider as its default export: export default createProvider({ … })`);
}

async function listen(server: Server, port: number | undefined): Promise<void> {
  try {
    await once(server.listen(port ?? DEFAULT_PORT, HOST), "listening");
  } catch (error) {
    if (port === undefined) return listen(server, 0);
    throw new UsageError(
      `Cannot listen on port ${port}: ${describeSystemError(error)}. Name another, or 0 for any that is free.`,
    );
  }
}

/** Returns the URL that it is served at. Without `mcp`, the handler gets every path. */
async function start(handler: Handler<unknown>, mcp: Handler<unknown> | undefined, flags: Flags): Promise<string> {
  async function answer(request: Request): Promise<Response> {
    const { pathname } = new URL(request.url);
    const response = await (mcp && pathname === MCP_PATH ? mcp : handler).fetch(request, process.env, {
      waitUntil() {},
    });
    stderr.line(`${request.method} ${printable(pathname)} ${response.status}`);
    return response;
  }
  function errorHandler(error: unknown): Response {
    printAnyError(error);
    return new Response(null, { status: 500 });
  }
  // Hono's adapter takes less time for a request than `toNodeHandler`, whose support for middleware is not needed here.
  const server = createServer(getRequestListener(answer, { overrideGlobalObjects: false, errorHandler }));
  await listen(server, flags.port);
  const url = `http://${HOST}:${(server.address() as AddressInfo).port}`;
  if (mcp && !flags.json) stderr.line(`MCP hosts can connect to ${url}${MCP_PATH}`);
  return url;
}

async function serveImport(flags: Flags, session: Session): Promise<void> {
  const { provider, authenticate, summary } = await (await import("./serve-import.js")).importProvider(flags, session);
  const url = await start(provider, mcpEndpoint(provider, authenticate), flags);
  if (flags.json) return stdout.line(toJson({ url, ...summary }, 0));
  const { skills, skipped, key } = summary;
  const lines = [
    `Made ${counted(skills, "skill")}, and skipped ${counted(skipped.length, flags.mcp ? "tool" : "operation")}.`,
    key
      ? `Callers need this key, as X-API-Key: SKILL_SHARING_API_KEY=${key}`
      : "Callers need the key in SKILL_SHARING_SERVE_KEY, as X-API-Key.",
    `Serving them at ${url}`,
  ];
  stdout.line(lines.join("\n"));
}

export async function serve(file: string | undefined, flags: Flags, version: string): Promise<void> {
  if (file === undefined) {
    const controller = new AbortController();
    return serveImport(flags, { version, signal: controller.signal }).catch((error) => {
      controller.abort();
      throw error;
    });
  }
  const handler = await load(file);
  const url = await start(handler, isProvider(handler) ? mcpEndpoint(handler) : undefined, flags);
  stdout.line(flags.json ? toJson({ url }, 0) : `Serving ${printable(file)} at ${url}`);
}
