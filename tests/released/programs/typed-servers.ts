// The types of the provider and registry entries. This file is compiled, and never run.
import type { Caller, Diagnostic, InvocationContext } from "skill-sharing";
import {
  type OtherKey,
  type Principal,
  type ProviderOptions,
  type ProviderSigning,
  type RunContext,
  type Skill,
  SkillError,
  type SkillProvider,
  type Store,
  type StoreRow,
  createProvider,
  d1Store,
  denoKvStore,
  generateSigningKey,
  memoryStore,
} from "skill-sharing/provider";
import * as registryEntry from "skill-sharing/registry";
import { type Crawl, type Registry, type RegistryOptions, createRegistry } from "skill-sharing/registry";

/** Compiles only if the value is of the type `T`. */
declare function is<T>(...values: T[]): void;

// These two follow the platforms' own declarations, so a store may come to use more of them than it did.
interface D1Result<T> {
  results: T[];
  success: true;
  meta: { changes: number } & Record<string, unknown>;
}
interface D1Statement {
  bind(...values: unknown[]): D1Statement;
  first<T = Record<string, unknown>>(): Promise<T | null>;
  run<T = Record<string, unknown>>(): Promise<D1Result<T>>;
  all<T = Record<string, unknown>>(): Promise<D1Result<T>>;
  raw<T = unknown[]>(): Promise<T[]>;
}
interface D1Database {
  prepare(query: string): D1Statement;
  batch<T = unknown>(statements: D1Statement[]): Promise<D1Result<T>[]>;
  exec(query: string): Promise<{ count: number; duration: number }>;
}

type KvKey = readonly (Uint8Array | string | number | bigint | boolean | symbol)[];
type KvEntry = { key: KvKey; value: unknown; versionstamp: string | null };
interface KvCommit {
  check(...checks: { key: KvKey; versionstamp: string | null }[]): this;
  set(key: KvKey, value: unknown, options?: { expireIn?: number }): this;
  delete(key: KvKey): this;
  commit(): Promise<{ ok: true; versionstamp: string } | { ok: false }>;
}
interface Kv {
  get(key: KvKey): Promise<KvEntry>;
  getMany(keys: readonly KvKey[]): Promise<KvEntry[]>;
  set(key: KvKey, value: unknown, options?: { expireIn?: number }): Promise<{ ok: true; versionstamp: string }>;
  delete(key: KvKey): Promise<void>;
  list(
    selector: { prefix: KvKey } | { start: KvKey; end: KvKey },
    options?: { limit?: number; batchSize?: number; reverse?: boolean },
  ): AsyncIterableIterator<KvEntry>;
  atomic(): KvCommit;
}

interface Env {
  DB: D1Database;
  NAME: string;
}
interface Customer extends Principal {
  team: string;
}

declare const env: Env;
declare const kv: Kv;
declare const request: Request;
declare const cryptoKey: CryptoKey;
declare const workerContext: { waitUntil(work: Promise<unknown>): void; passThroughOnException(): void };

const ownStore: Store = {
  get: async (keys) => keys.map((key) => (key ? "value" : undefined)),
  async swap(row: StoreRow, expected) {
    is<[string, string, number, boolean]>([row.key, row.value, row.expiresAt, row.isFinal]);
    return expected === undefined;
  },
  write: async (changes) => is<[string, string | null][]>(changes),
  list: async (prefix, after, limit) => [[prefix + after, limit.toFixed()]],
};
is<Store>(memoryStore(), memoryStore({ capacity: 1000 }), d1Store(env.DB), denoKvStore(kv));
is<registryEntry.Store>(
  ownStore,
  registryEntry.memoryStore(),
  registryEntry.d1Store(env.DB),
  registryEntry.denoKvStore(kv),
);
export const sameRow = (row: registryEntry.StoreRow): StoreRow => row;
is<SkillError>(new registryEntry.SkillError("SKILL_NOT_FOUND", "No"));
is<Principal>({ id: "alice" }, { id: "alice", scopes: ["write"] as const });

const about = { id: "example.a.shout-v1", name: "Shout", version: "1.0.0", description: "Upper-cases a text" };
const plain: Skill = { ...about, capability_type: "api", inputs: [], run: ({ text }) => text.toUpperCase() };
const full: Skill<Customer> = {
  ...about,
  capability_type: "task",
  execution_mode: "human_in_the_loop",
  inputs: [{ name: "text", type: "string", description: "The text", required: true }],
  output: { content_type: "application/json" },
  auth: { type: "api_key" },
  access: "restricted",
  tags: ["text"],
  documentation_url: "https://a.example/docs",
  created_at: "2026-01-01T00:00:00Z",
  updated_at: "2026-01-01T00:00:00Z",
  scopes: ["write"] as const,
  timeout_ms: 1000,
  deferred: true,
  async run(_inputs, given: RunContext<Customer>) {
    is<[Customer | null, Caller, InvocationContext]>([given.principal, given.caller, given.context]);
    is<[string | undefined, AbortSignal, string]>([given.mandateRef, given.signal, given.executionId]);
  },
};
export const principalOf = (given: RunContext): Principal | null => given.principal;

export async function useProvider(): Promise<void> {
  const key = await generateSigningKey("org_a#key-1");
  const otherKey: OtherKey = { kid: "org_a#old", publicKey: cryptoKey, revoked: true, expiresAt: new Date() };
  const signing: ProviderSigning = { ...key, lifetimeMs: 1000, otherKeys: [otherKey] as const };
  const options: ProviderOptions<Customer> = {
    provider: { name: "A", url: "https://a.example", contact: "help@a.example" },
    skills: [plain, full] as const,
    authenticate: async ({ headers }) => (headers.has("X-API-Key") ? { id: "alice", team: "red" } : null),
    store: ownStore,
    signing,
    baseUrl: new URL("https://a.example"),
    cors: ["https://page.example"] as const,
    onError: (error, { executionId }) => is<[unknown, string | undefined]>([error, executionId]),
    maxBytes: 1000,
    retentionMs: 1000,
  };
  const least: ProviderOptions = { provider: { name: "A" }, skills: [plain] };
  is<ProviderOptions>({ ...least, cors: false, baseUrl: "https://a.example", authenticate: () => undefined });
  is<SkillProvider>(createProvider(least), createProvider(options));

  // The env, the inputs and the principal are usable without annotations.
  createProvider((untyped) => ({ ...least, store: d1Store(untyped.DB) }));
  createProvider({
    provider: { name: "A" },
    authenticate: () => ({ id: "alice", team: "red" }),
    skills: [
      { ...about, capability_type: "api", inputs: [], run: ({ text }, { principal }) => text + principal?.team },
    ],
  });
  is<SkillProvider<Env>>(createProvider<Env>(({ NAME }) => ({ ...least, provider: { name: NAME } })));

  const provider: SkillProvider<Env> = createProvider<Env, Customer>(({ DB }) => ({ ...options, store: d1Store(DB) }));
  const { fetch, complete, fail } = provider;
  is<Promise<Response>>(fetch(request), fetch(request, env, workerContext));
  is<Promise<boolean>>(complete("e1"), complete("e1", { done: true }, env));
  is<Promise<boolean>>(fail("e1", "No"), fail("e1", new Error("No"), env), fail("e1", { code: "NO", message: "No" }));
  is<Promise<boolean>>(fail("e1", new SkillError("PERMISSION_DENIED", "No")));
}

export async function useRegistry(): Promise<void> {
  const options: RegistryOptions = {
    store: ownStore,
    authorize: async ({ headers }) => headers.has("Authorization"),
    cors: false,
    onError: (error) => is<unknown>(error),
    fetch,
    timeoutMs: 1000,
    maxBytes: 1000,
    allowHttp: true,
    allowLocal: true,
    allowUrl: (url) => url.hostname === "a.example",
  };
  is<Registry>(createRegistry(), createRegistry(options));
  createRegistry((untyped) => ({ store: d1Store(untyped.DB) }));

  const registry: Registry<Env> = createRegistry<Env>(({ DB }) => ({ store: d1Store(DB) }));
  const { add, remove, refresh } = registry;
  is<Promise<Response>>(registry.fetch(request), registry.fetch(request, env, workerContext));
  const crawl: Crawl = await add("a.example", env);
  is<[string, number, { id?: string; errors: Diagnostic[] }[]]>([crawl.url, crawl.listed, crawl.rejected]);
  is<Promise<boolean>>(remove(new URL("https://a.example")), remove("a.example", env));
  for (const one of [...(await refresh()), ...(await refresh(env))]) {
    is<string>(one.url);
    if ("listed" in one) is<number>(one.listed);
    if ("error" in one) is<unknown>(one.error);
  }
}

// These lines would compile if the declarations had decayed to `any`.
// @ts-expect-error A provider needs options.
createProvider();
// @ts-expect-error A store is an object.
createRegistry({ store: 1 });
