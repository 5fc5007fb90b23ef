// Serves a `fetch` handler on `node:http`, or as a middleware of Express. This file decides whose request it is.
import { anObjectOf } from "../rules.js";
import { SERVES } from "../server/serves.js";
import { type Target, targetOf } from "./address.js";
import { Exchange } from "./exchange.js";
import { refusal } from "./refusal.js";
import type { FetchHandler, NodeHandler, NodeHandlerOptions, NodeRequest, NodeResponse } from "./types.js";

declare const process: { env: unknown };

/** The process goes on after a response, so background work needs no holding. Its failure must not end the process. */
const CONTEXT = { waitUntil: (work: Promise<unknown>) => void Promise.resolve(work).catch(console.error) };

/**
 * Returns a listener for `node:http` that is also a middleware for Express. It takes a provider, a registry or any
 * object with a `fetch` method. A provider passes the paths that are not its own to `next`.
 */
export function toNodeHandler<Env>(handler: FetchHandler<Env>, options: NodeHandlerOptions<Env> = {}): NodeHandler {
  if (typeof handler?.fetch !== "function") {
    throw new TypeError("toNodeHandler needs a provider, a registry or { fetch }, as in toNodeHandler(provider).");
  }
  anObjectOf({ env() {} })(options, "options");
  const env = options.env ?? (process.env as Env);
  const fetch = (request: Request) => handler.fetch(request, env, CONTEXT);
  const serves = (handler as { [SERVES]?(pathname: string, env: Env): boolean })[SERVES]?.bind(handler);

  /** Returns the target as the handler knows it, or undefined if the path is not the handler's. */
  function ownTarget(incoming: NodeRequest): Target | undefined {
    const target = targetOf(incoming);
    if (!target || !serves) return target;
    // A provider knows the mount path only if its `baseUrl` has it. It then gets the URL that the caller used.
    const paths = incoming.baseUrl ? [incoming.baseUrl + target.path, target.path] : [target.path];
    const path = paths.find((one) => serves(one, env));
    return path === undefined ? undefined : { ...target, path };
  }

  async function asMiddleware(incoming: NodeRequest, outgoing: NodeResponse, next: (error?: unknown) => void) {
    try {
      const target = ownTarget(incoming);
      if (target || !serves) {
        const exchange = new Exchange(incoming, outgoing);
        return await exchange.send(await exchange.ask(fetch, target));
      }
    } catch (error) {
      if (outgoing.headersSent) throw error;
      // Express would take a falsy error for a wish to go on.
      return next(error || new Error("The handler failed."));
    }
    next();
  }

  async function asListener(incoming: NodeRequest, outgoing: NodeResponse) {
    const exchange = new Exchange(incoming, outgoing);
    const response = await exchange.ask(fetch, targetOf(incoming)).catch((error) => {
      console.error(error);
      return refusal(500, "The server failed.");
    });
    await exchange.send(response);
  }

  return (incoming, outgoing, next) => {
    (next ? asMiddleware(incoming, outgoing, next) : asListener(incoming, outgoing)).catch((error) => {
      // A broken connection is the only way left to tell the caller that the response is not whole.
      if (!outgoing.writableEnded) outgoing.destroy();
      console.error(error);
    });
  };
}
