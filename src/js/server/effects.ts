// The platform, the request and the store, wrapped for `src/wasm/server/effects.rs`.
// An exception must never pass through wasm.
import { SkillError, fromCore } from "../error.js";
import type { Store } from "../stores/store.js";
import type { Row, Task } from "../wasm/provider.js";
import { isAlreadyRead, readUpTo } from "./body.js";
import { randomBytes, timestamp } from "./platform.js";
import { runTask } from "./task.js";
import type { Handler, ServerOptions } from "./types.js";

type Context = Parameters<Handler<unknown>["fetch"]>[2];

export class Effects<Options extends ServerOptions> {
  protected request!: Request;
  protected executionId: string | undefined;
  #context: Context;
  /** It is set once our own read has failed, as `bodyUsed` is then true whoever is at fault. */
  #wasBodyTaken: boolean | undefined;
  #respond: ((response: Response) => void) | undefined;

  constructor(protected readonly options: Options) {}

  /** Returns the response as soon as there is one. The task may go on. */
  serve(server: { handle(effects: unknown): Task }, request: Request, context: Context): Promise<Response> {
    if (typeof request?.headers?.get !== "function" || typeof request.url !== "string") {
      throw new TypeError("fetch takes a standard Request. On Node, use toNodeHandler from skill-sharing/node.");
    }
    this.request = request;
    this.#context = context;
    return new Promise((resolve) => {
      this.#respond = resolve;
      const work = runTask(server.handle(this)).catch((error) => {
        this.notifyOperator(error);
        resolve(internalError());
      });
      context?.waitUntil?.(work);
    });
  }

  /** Calls `onError`. If that throws, the caller must still get its reply. */
  notifyOperator(error: unknown): void {
    const { executionId, options } = this;
    const { onError = console.error } = options;
    this.keepAlive((async () => onError(error, executionId ? { executionId } : {}))().catch(console.error));
  }

  /** Keeps a Worker from being stopped before the work has ended. */
  protected keepAlive(work: Promise<unknown>): void {
    this.#context?.waitUntil?.(work);
  }

  report(error: unknown): void {
    this.notifyOperator(fromCore(error));
  }

  messageOf(error: unknown): string {
    return error instanceof Error ? String(error.message) : "no reason given";
  }

  timestamp(epochMs: number): string {
    return timestamp(epochMs);
  }

  sleep(ms: number): Promise<void> {
    return new Promise((resolve) => setTimeout(resolve, ms));
  }

  randomBytes(): Uint8Array {
    return randomBytes();
  }

  method(): string {
    return this.request.method;
  }

  url(): string {
    return this.request.url;
  }

  header(name: string): string | null {
    return this.request.headers.get(name);
  }

  isBodyUsed(): boolean {
    return this.#wasBodyTaken ?? this.request.bodyUsed;
  }

  async body(maxBytes: number, hasKnownLength: boolean): Promise<Uint8Array | undefined> {
    try {
      const body = hasKnownLength
        ? new Uint8Array(await this.request.arrayBuffer())
        : await readUpTo(this.request, maxBytes);
      return body && body.length <= maxBytes ? body : undefined;
    } catch (error) {
      this.#wasBodyTaken = isAlreadyRead(error);
      throw error;
    }
  }

  respond(status: number, headers: Record<string, string>, body: BodyInit | undefined): void {
    // The same object is given for many responses, and Node's adapters write into the one that they get.
    this.#respond?.(new Response(body, { status, headers: { ...headers } }));
  }

  get(keys: string[], timeoutMs: number): Promise<(string | undefined)[] | null> {
    return this.#callStore(timeoutMs, async (store) => [...(await store.get(keys))]);
  }

  swap(row: Row, expected: string | undefined, timeoutMs: number): Promise<boolean | null> {
    // The row may be offered again, so the store gets a copy that it is free to change.
    return this.#callStore(timeoutMs, async (store) => Boolean(await store.swap({ ...row }, expected)));
  }

  write(changes: [key: string, value: string | null][], timeoutMs: number): Promise<undefined | null> {
    return this.#callStore(timeoutMs, async (store) => void (await store.write(changes)));
  }

  list(prefix: string, after: string, limit: number, timeoutMs: number): Promise<[string, string][] | null> {
    return this.#callStore(timeoutMs, async (store) => [...(await store.list(prefix, after, limit))]);
  }

  /** Resolves to null if the time runs out first. Whatever the call does after that is ignored. */
  #callStore<T>(timeoutMs: number, call: (store: Store) => Promise<T>): Promise<T | null> {
    return new Promise((resolve, reject) => {
      const { store } = this.options;
      if (!store) throw new TypeError("There is no store.");
      const timer = setTimeout(() => resolve(null), timeoutMs);
      call(store)
        .finally(() => clearTimeout(timer))
        .then(resolve, reject);
    });
  }
}

function internalError(): Response {
  return Response.json(new SkillError("ENDPOINT_UNREACHABLE", "The server failed."), { status: 500 });
}
