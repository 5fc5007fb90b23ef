// `skill-sharing serve`
import { once } from "node:events";
import { stat } from "node:fs/promises";
import { type Server, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { pathToFileURL } from "node:url";
import { getRequestListener } from "@hono/node-server";
import { SkillError } from "../load-inline.js";
import type { SkillProvider } from "../server/types.js";
import { UsageError, printError } from "./failure.js";
import { describeSystemError } from "./files.js";
import { stderr, stdout, printable, toJson } from "./terminal.js";

const HOST = "127.0.0.1";
const DEFAULT_PORT = 8787;

async function load(file: string): Promise<Pick<SkillProvider, "fetch">> {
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

export async function serve(file: string, flags: { port?: number; json?: boolean }): Promise<void> {
  const provider = await load(file);
  async function answer(request: Request): Promise<Response> {
    const response = await provider.fetch(request, process.env, { waitUntil() {} });
    stderr.line(`${request.method} ${printable(new URL(request.url).pathname)} ${response.status}`);
    return response;
  }
  function errorHandler(error: unknown): Response {
    printError(error instanceof Error ? error : new Error(String(error)));
    return new Response(null, { status: 500 });
  }
  const server = createServer(getRequestListener(answer, { overrideGlobalObjects: false, errorHandler }));
  await listen(server, flags.port);
  const url = `http://${HOST}:${(server.address() as AddressInfo).port}`;
  stdout.line(flags.json ? toJson({ url }, 0) : `Serving ${printable(file)} at ${url}`);
}
