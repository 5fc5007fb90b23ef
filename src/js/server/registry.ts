// Lists the public skills of many providers.
import { fromCore } from "../error.js";
import { discover } from "../functions.js";
import { aBoolean, aFunction, aNumberFrom, anObjectOf } from "../rules.js";
import { memoryStore } from "../stores/memory.js";
import type { SkillEvent } from "../types.js";
import { isUrl } from "../values.js";
import { type DiscoveredIndex, WasmRegistry, addProvider, refreshProviders, removeProvider } from "../wasm/registry.js";
import { Effects } from "./effects.js";
import { corsOrigins, serverRules } from "./options.js";
import { perEnv } from "./per-env.js";
import { runTask } from "./task.js";
import type { Registry, RegistryOptions } from "./types.js";

const DEFAULT_TIMEOUT_MS = 10_000;

const optionsRule = anObjectOf({
  authorize: aFunction,
  fetch: aFunction,
  timeoutMs: aNumberFrom(1),
  maxBytes: aNumberFrom(1),
  allowHttp: aBoolean,
  allowLocal: aBoolean,
  allowUrl: aFunction,
  ...serverRules,
});

class RegistryEffects extends Effects<RegistryOptions> {
  /** What a refresh has found, by the URL of each index. */
  readonly crawls = new Map<string, Awaited<ReturnType<Registry["refresh"]>>[number]>();
  #prefetched = new Map<string, Promise<DiscoveredIndex>>();

  crawlEnded(url: string, crawl: string): void {
    this.crawls.set(url, JSON.parse(crawl));
  }

  crawlFailed(url: string, thrown: unknown): void {
    const error = fromCore(thrown);
    this.crawls.set(url, { url, error });
    this.notifyOperator(error);
  }

  prefetch(url: string): void {
    const index = this.#fetchIndex(url);
    // It may fail before `discover` asks for it, which must not count as an unhandled rejection.
    index.catch(() => {});
    this.#prefetched.set(url, index);
  }

  discover(url: string): Promise<DiscoveredIndex> {
    const index = this.#prefetched.get(url) ?? this.#fetchIndex(url);
    this.#prefetched.delete(url);
    return index;
  }

  async #fetchIndex(url: string): Promise<DiscoveredIndex> {
    const { fetch, timeoutMs = DEFAULT_TIMEOUT_MS, maxBytes, allowHttp, allowLocal, allowUrl } = this.options;
    // The first successful response is the index. Any later one is its key document.
    let servedFrom: string | undefined;
    const onEvent = (event: SkillEvent) =>
      event.type === "response" && event.status < 300 && (servedFrom ??= event.url);
    const discovery = await discover(url, { fetch, timeoutMs, maxBytes, allowHttp, allowLocal, allowUrl, onEvent });
    return { discovery: JSON.stringify(discovery), servedFrom };
  }

  async authorize(): Promise<unknown> {
    const { authorize } = this.options;
    return authorize?.(this.request);
  }
}

function addressOf(domain: unknown): string {
  if (typeof domain !== "string" && !isUrl(domain)) throw new TypeError("domain must be a domain or a URL.");
  return String(domain);
}

/** Returns a `fetch` handler that answers `GET /skills`, and the functions that fill it. */
// oxlint-disable-next-line typescript/no-explicit-any -- an env with no annotation must still be usable
export function createRegistry<Env = any>(
  options: RegistryOptions | ((env: Env) => RegistryOptions) = {},
): Registry<Env> {
  const builtFor = perEnv(options, (given: RegistryOptions) => {
    optionsRule(given, "options");
    const core = new WasmRegistry({
      corsOrigins: corsOrigins(given),
      authorizes: Boolean(given.authorize),
      allowHttp: Boolean(given.allowHttp),
      allowLocal: Boolean(given.allowLocal),
    });
    const complete = { ...given, store: given.store ?? memoryStore() };
    return { core, effects: () => new RegistryEffects(complete) };
  });

  return {
    async fetch(request, env, context) {
      const { core, effects } = builtFor(env);
      return effects().serve(core, request, context);
    },

    add: async (domain, env) => JSON.parse(await runTask(addProvider(addressOf(domain), builtFor(env).effects()))),
    remove: async (domain, env) => runTask(removeProvider(addressOf(domain), builtFor(env).effects())),

    async refresh(env) {
      const effects = builtFor(env).effects();
      await runTask(refreshProviders(effects));
      return [...effects.crawls.values()];
    },
  };
}
