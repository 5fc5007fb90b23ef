// The platform, the request and the store, wrapped for `src/wasm/server/effects.rs`.
// An exception must never pass through wasm.
import { SkillError, fromCore } from "../error.js";
import type { Row, Task } from "../wasm/server.js";
import { readUpTo } from "./body.js";
import { randomBytes, timestamp } from "./platform.js";
import { runTask } from "./task.js";
import type { Handler, ServerOptions } from "./types.js";

type Context = Parameters<Handler<unknown>["fetch"]>[2];

export class Effects<Options extends ServerOptions> {
  protected request!: Request;
  protected executionId: string | undefined;
  #context: Context;
  #respond: ((response: Response) => void) | undefined;

  constructor(protected readonly options: Options) {}

  /** Returns the response as soon as there is one. The task may go on. */
  serve(server: { handle(effects: unknown): Task }, request: Request, context: Context): Promise<Response> {
    if (typeof request?.headers?.get !== "function" || typeof request.url !== "string") {
      throw new TypeError("fetch takes a standard Request. On Node, serve it with @hono/node-server or the like.");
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
    const notified = (async () => onError(error, executionId ? { executionId } : {}))().catch(console.error);
    this.#context?.waitUntil?.(notified);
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
    return this.request.bodyUsed;
  }

  async body(maxBytes: number, hasKnownLength: boolean): Promise<Uint8Array | undefined> {
    const body = hasKnownLength
      ? new Uint8Array(await this.request.arrayBuffer())
      : await readUpTo(this.request, maxBytes);
    return body && body.length <= maxBytes ? body : undefined;
  }

  respond(status: number, headers: Record<string, string>, body: string | undefined): void {
    this.#respond?.(new Response(body, { status, headers }));
  }

  get #store() {
    const { store } = this.options;
    if (!store) throw new TypeError("There is no store.");
    return store;
  }

  async get(keys: string[]): Promise<(string | undefined)[]> {
    return [...(await this.#store.get(keys))];
  }

  async swap(row: Row, expected: string | undefined): Promise<boolean> {
    return this.#store.swap(row, expected);
  }

  async write(changes: [key: string, value: string | null][]): Promise<void> {
    await this.#store.write(changes);
  }

  async list(prefix: string, after: string, limit: number): Promise<[key: string, value: string][]> {
    return this.#store.list(prefix, after, limit);
  }
}

function internalError(): Response {
  return Response.json(new SkillError("ENDPOINT_UNREACHABLE", "The server failed."), { status: 500 });
}
