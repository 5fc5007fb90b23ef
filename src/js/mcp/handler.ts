// `createMcpHandler`. The server in `server/` is large, so it is loaded by the first request.
import { aFiniteNumberFrom, aFunction, anObjectOf, rule } from "../rules.js";
import { perEnv } from "../server/per-env.js";
import type { Handler } from "../server/types.js";
import { isProvider } from "./is-provider.js";
import type { CreateMcpHandler, McpHandlerOptions } from "./types.js";

/** The same as a provider's default. */
const DEFAULT_MAX_BYTES = 8 * 1024 * 1024;

/** What one request is answered with. */
export interface Setting {
  /** Sends a request to the provider, with this request's `env` and context. */
  fetchProvider(request: Request): Promise<Response>;
  /** Keeps a Worker from being stopped before the work has ended. */
  keepAlive(work: Promise<unknown>): void;
  notifyOperator(error: unknown): void;
  maxBytes: number;
  /** Each listed skill's tool by its id, as JSON text, which is all that requests may share. */
  toolCache: Map<string, string>;
}

export type Answer = (request: Request, setting: Setting) => Promise<Response>;

export function handlerMaker(loadServer: () => Promise<{ answer: Answer }>): CreateMcpHandler {
  return function createMcpHandler<Env>(provider: Handler<Env>, options?: McpHandlerOptions): Handler<Env> {
    rule("what createProvider gave", isProvider)(provider, "provider");
    anObjectOf({ maxBytes: aFiniteNumberFrom(1), onError: aFunction })(options ?? {}, "options");
    const onError = options?.onError ?? console.error;
    // A provider may have other skills for another `env`.
    const toolCacheFor = perEnv(
      (_env: Env) => ({}),
      () => new Map<string, string>(),
    );

    return {
      async fetch(request, env, context) {
        if (typeof request?.headers?.get !== "function" || typeof request.url !== "string") {
          throw new TypeError("fetch takes a standard Request. On Node, use toNodeHandler from skill-sharing/node.");
        }
        const keepAlive = (work: Promise<unknown>) => context?.waitUntil?.(work);
        // Each request makes its own import: on Workers, a shared promise dies with the request that made it.
        const { answer } = await loadServer();
        return answer(request, {
          fetchProvider: (inner) => provider.fetch(inner, env, context),
          keepAlive,
          notifyOperator: (error) => keepAlive((async () => onError(error))().catch(console.error)),
          maxBytes: options?.maxBytes ?? DEFAULT_MAX_BYTES,
          toolCache: toolCacheFor(env),
        });
      },
    };
  };
}
