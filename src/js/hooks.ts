// The caller's functions, wrapped for `src/wasm/client/hooks.rs`. An exception must never pass through wasm.
import { CACHES, Cache } from "./cache.js";
import { sendOnce } from "./connection.js";
import { credentialFunctions } from "./credentials.js";
import { diagnose, diagnoseFetch } from "./diagnose.js";
import { runEngine } from "./engine-slot.js";
import { sign, verify } from "./keys.js";
import { type Options, PRIVATE_KEY } from "./options.js";
import type { SkillEvent, Tokens, Trust } from "./types.js";
import type { CacheKind, Event as CoreEvent, SignedRequest } from "./wasm/core.js";

export interface Control {
  pollAgain(): void;
  /** Makes the call reject with `reason`, which is not wrapped in a `SkillError`. */
  stop(reason: unknown): void;
  isStopped(): boolean;
}

export function createHooks(options: Options, control: Control) {
  // Called without `this`: as a method of `options`, the platform's own fetch would throw.
  const { fetch, onEvent, allowUrl, descriptors, confirmUnverified } = options;
  const credentials = credentialFunctions(options);
  const caches = options[CACHES] ?? { tokens: new Cache(), descriptors: new Cache(), scope: "" };
  return {
    pollAgain: control.pollAgain,
    diagnose,
    diagnoseFetch,
    runEngine,
    randomBytes: () => crypto.getRandomValues(new Uint8Array(32)),
    sha256: async (bytes: BufferSource) => new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)),
    verify,
    signProof: (message: BufferSource) => sign(options[PRIVATE_KEY] ?? {}, message),

    cacheGet(kind: CacheKind, key: string): string | undefined {
      return kind === "tokens" ? caches.tokens.get(key) : caches.descriptors.get(caches.scope + key);
    },

    cacheSet(kind: CacheKind, key: string, text: string): void {
      if (kind === "tokens") caches.tokens.set(key, text);
      else caches.descriptors.set(caches.scope + key, text);
    },

    async fetch(request: Request): Promise<Response> {
      // A listener may have aborted the call when it received this request's event.
      if (control.isStopped()) throw new Error("The call was stopped.");
      const response = await sendOnce(fetch ?? globalThis.fetch, request);
      if (isReadable(response)) return response;
      const misuse = new TypeError("options.fetch must give a standard Response whose body is unread.");
      control.stop(misuse);
      throw misuse;
    },

    cancel(reader: ReadableStreamDefaultReader): void {
      // It rejects if the stream has already failed.
      reader.cancel().catch(() => {});
    },

    // A faulty listener must not cost the caller a result.
    emit(event: CoreEvent): void {
      if (control.isStopped()) return;
      (async () => onEvent?.(publicEvent(event)))().catch((error) => console.error("onEvent failed:", error));
    },

    async allowsUrl(url: string): Promise<boolean> {
      return allowUrl ? allowUrl(new URL(url)) : true;
    },

    wantsDescriptor(entry: string): boolean {
      try {
        return !control.isStopped() && (typeof descriptors !== "function" || Boolean(descriptors(JSON.parse(entry))));
      } catch (error) {
        control.stop(error);
        return false;
      }
    },

    // A truthy answer, such as a dialog's "no", must not pass for consent.
    async confirmUnverified(trust: Trust, descriptor: string): Promise<boolean> {
      return !control.isStopped() && (await confirmUnverified?.(trust, JSON.parse(descriptor))) === true;
    },

    async token(index: number): Promise<string | undefined> {
      const token = credentials[index]?.token;
      return typeof token === "function" ? token() : token;
    },

    async saveTokens(index: number, tokens: Tokens): Promise<void> {
      await credentials[index]?.onTokens?.(tokens);
    },

    async signRequest(index: number, request: Request): Promise<SignedRequest> {
      const signed = await credentials[index]?.sign?.(request.clone());
      if (typeof signed?.url !== "string") throw new TypeError("credentials.sign must give a Request.");
      // A signer that reads the body to hash it has used it up, so the original's is sent.
      const body = new Uint8Array(await (signed.bodyUsed ? request : signed).arrayBuffer());
      return { method: String(signed.method), url: signed.url, headers: [...new Headers(signed.headers)], body };
    },
  };
}

export type Hooks = ReturnType<typeof createHooks>;

function publicEvent(event: CoreEvent): SkillEvent {
  return event.type === "status" ? { ...event, execution: JSON.parse(event.execution) } : event;
}

function isReadable(response: Response | undefined): response is Response {
  if (typeof response?.status !== "number" || typeof response.headers?.get !== "function") return false;
  return response.body === null || (typeof response.body?.getReader === "function" && !response.body.locked);
}
