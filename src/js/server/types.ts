// The types of the provider's and the registry's arguments and results.
import type {
  Caller,
  ExecutionError,
  InvocationContext,
  InvocationResponse,
  Provider,
  SkillDescriptor,
} from "../documents.js";
import type { SkillError } from "../error.js";
import type { Store } from "../stores/store.js";
import type { CommonOptions, Discovery, Key, Signing } from "../types.js";

/** Whom `authenticate` has proved a request to be from. It may have more members, which `run` gets too. */
export interface Principal {
  id: string;
  scopes?: readonly string[] | undefined;
}

/** How far the work has come. Each report replaces the last as a whole. */
export interface Progress {
  done?: number | undefined;
  total?: number | undefined;
  /** Callers get its first 200 characters. */
  message?: string | undefined;
}

export interface RunContext<P extends Principal = Principal> {
  /** What `authenticate` proved. Null only for a public skill. */
  principal: P | null;
  /** Only what the request claims. */
  caller: Caller;
  context: InvocationContext;
  /** The request's `mandate_ref`, in edition 1.0. Nothing has checked it. */
  mandateRef?: string;
  /** Aborted when the time is up, and when the execution is cancelled or failed. */
  signal: AbortSignal;
  executionId: string;
  /** The call, for headers such as `traceparent`. Its body has been read. `{ ...context }` leaves it out. */
  request: Request;
  /** Tells the caller how far the work has come. Call it as often as you like. It never throws. */
  progress(this: void, progress: Progress): void;
}

type Defaulted = "output" | "auth" | "access";

/** A descriptor's members, less those that the provider fills in, and the function that does the work. */
export interface Skill<P extends Principal = Principal>
  extends
    Omit<SkillDescriptor, "protocol" | "provider" | "endpoint" | "proof" | Defaulted>,
    Partial<Pick<SkillDescriptor, Defaulted>> {
  /** A principal must have all of these. */
  scopes?: readonly string[] | undefined;
  /** 30 seconds by default. */
  timeout_ms?: number | undefined;
  /** `run` only starts the work, and `complete` or `fail` ends it. It needs a store and `timeout_ms`. */
  deferred?: boolean | undefined;
  /** Answers a call with its result even if the provider has a store, unless the call has an idempotency key. */
  inline?: boolean | undefined;
  /** Aborts `signal` when the caller of an inline call disconnects. */
  abortOnDisconnect?: boolean | undefined;
  /** Returns the output. Its inputs have been checked, and have their defaults. */
  // oxlint-disable-next-line typescript/no-explicit-any -- their types are in the descriptor, which TypeScript cannot read
  run(inputs: Record<string, any>, context: RunContext<P>): unknown;
}

export interface ServerOptions {
  /** The origins whose pages may read replies, or `false` for none. Any by default. Cookies are never allowed. */
  cors?: boolean | readonly string[] | undefined;
  /** Hears of what callers are not told. `console.error` by default. */
  onError?: ((error: unknown, about: { executionId?: string }) => unknown) | undefined;
  store?: Store | undefined;
}

/** A key that is published, and that signs nothing here: the next one, or an earlier one. */
export interface OtherKey {
  kid: string;
  publicKey: Key;
  /** Makes clients refuse all that it has signed. */
  revoked?: boolean | undefined;
  /** The same, from this time on. */
  expiresAt?: Date | undefined;
}

export interface ProviderSigning extends Signing {
  otherKeys?: readonly OtherKey[] | undefined;
}

/** What `beforeRun` is told. The request's body has not been read, and only a clone of it may be. */
export interface CallAttempt<P extends Principal = Principal> {
  skillId: string;
  principal: P | null;
  request: Request;
}

/** `principal` is null for an anonymous call, and for an end that `complete` or `fail` makes in another process. */
export type ProviderEvent<P extends Principal = Principal> = {
  skillId: string;
  executionId: string;
  principal: P | null;
} & ({ type: "start" } | { type: "end"; status: "completed" | "failed" | "timeout"; durationMs: number });

/** An execution as it stands: the protocol's response, and what travels beside that. */
export interface ExecutionSnapshot extends InvocationResponse {
  /** The latest report, while the execution is unfinished. */
  progress?: Progress;
  /** It is set if `output` is the bytes of a file. */
  contentType?: string;
}

type Admission = { retryAfterMs: number } | undefined | null | false | void;

export interface ProviderOptions<P extends Principal = Principal> extends ServerOptions {
  provider: Provider;
  skills: readonly Skill<P>[];
  /** Returns null for a request without valid credentials. To read the body, clone the request. */
  authenticate?: ((request: Request) => P | null | undefined | Promise<P | null | undefined>) | undefined;
  /** Runs after the access rules. To refuse the call, return `{ retryAfterMs }` or throw a `SkillError`. */
  beforeRun?(this: void, call: CallAttempt<P>): Admission | Promise<Admission>;
  /** Hears of each execution's start and end. */
  onEvent?(this: void, event: ProviderEvent<P>): unknown;
  /** Selects edition 1.0, and signs every document. It needs `provider.url`. */
  signing?: ProviderSigning | undefined;
  /** What every published URL starts with. By default the request's origin, or that of `provider.url` when signing. */
  baseUrl?: string | URL | undefined;
  /** The largest request or result. 8 MiB by default. */
  maxBytes?: number | undefined;
  /** How long a store keeps an execution after its end. A day by default. */
  retentionMs?: number | undefined;
}

export interface Handler<Env> {
  /** `context` is a Worker's, whose `waitUntil` holds background work. */
  fetch(
    this: void,
    request: Request,
    env?: Env,
    context?: { waitUntil?(work: Promise<unknown>): void },
  ): Promise<Response>;
}

export interface SkillProvider<Env = unknown, Skills = unknown> extends Handler<Env> {
  /** What `InferSkills` reads. It is there only for the type checker. */
  readonly "~skills"?: Skills;
  /** Gives undefined for an execution that is unknown or has expired. It does not ask who is calling. */
  get(this: void, executionId: string, env?: Env): Promise<ExecutionSnapshot | undefined>;
  /** Reports the progress of deferred work. Gives false once the execution has ended, as when it was cancelled. */
  progress(this: void, executionId: string, progress: Progress, env?: Env): Promise<boolean>;
  /** Ends an execution with this output. Gives true only to the call that ends it so, and false to a repeat. */
  complete(this: void, executionId: string, output?: unknown, env?: Env): Promise<boolean>;
  /** Ends an execution as failed. The caller is told a `SkillError`, a message or `{ code, message }`, and no other. */
  fail(
    this: void,
    executionId: string,
    error: SkillError | ExecutionError | string | Error,
    env?: Env,
  ): Promise<boolean>;
}

export interface RegistryOptions
  extends
    ServerOptions,
    Pick<CommonOptions, "fetch" | "timeoutMs" | "maxBytes" | "allowHttp" | "allowLocal" | "allowUrl"> {
  /** Turns on changes over HTTP, for the requests to which it answers true. */
  authorize?: ((request: Request) => boolean | Promise<boolean>) | undefined;
}

/** What came of reading one provider. */
export interface Crawl {
  /** Of its index. */
  url: string;
  listed: number;
  rejected: Discovery["rejected"];
}

export interface Registry<Env = unknown> extends Handler<Env> {
  /** Reads a provider and lists its skills. Rejects, and changes nothing, if it cannot be read. */
  add(this: void, domain: string | URL, env?: Env): Promise<Crawl>;
  /** Returns false if the provider was not known. */
  remove(this: void, domain: string | URL, env?: Env): Promise<boolean>;
  /** Reads the next ten providers again. One that gives an `error` keeps its entries. */
  refresh(this: void, env?: Env): Promise<(Crawl | { url: string; error: unknown })[]>;
}
