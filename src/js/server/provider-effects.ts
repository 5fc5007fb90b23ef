// The operator's `authenticate`, `run` and keys, wrapped for `src/wasm/server/effects.rs`.
import { runEngine } from "../engine-slot.js";
import { sign } from "../keys.js";
import { tagOf } from "../values.js";
import type { Principal as CorePrincipal, Job } from "../wasm/server.js";
import { Effects } from "./effects.js";
import { CRASH, type Outcome, outputOutcome, thrownOutcome } from "./outcome.js";
import { publicKeys } from "./signing.js";
import type { Principal, ProviderOptions } from "./types.js";

/** A timer set for longer than this fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export class ProviderEffects extends Effects<ProviderOptions> {
  #principal: Principal | null = null;
  #controller: AbortController | undefined;
  #outcome: Outcome | undefined;
  #onOutcome: (() => void) | undefined;

  runEngine = runEngine;

  forExecution(executionId: string): this {
    this.executionId = executionId;
    return this;
  }

  async authenticate(): Promise<CorePrincipal | undefined> {
    const { authenticate } = this.options;
    const principal = await authenticate?.(this.request);
    if (!principal) return undefined;
    const { id, scopes } = principal;
    if (typeof id !== "string" || !id || !Array.isArray(scopes ?? [])) {
      throw new TypeError("authenticate must give null, or { id, scopes? } with a string and an array of strings.");
    }
    this.#principal = principal;
    return { idJson: JSON.stringify(id), scopes: (scopes ?? []).filter((scope) => typeof scope === "string") };
  }

  signProof(message: BufferSource): Promise<Uint8Array> {
    return sign(this.options.signing?.privateKey ?? {}, message);
  }

  async publicKeys(): Promise<string[]> {
    return this.options.signing ? publicKeys(this.options.signing) : [];
  }

  startRun(job: Job): void {
    void this.forExecution(job.executionId).#run(job);
  }

  async #run({ skill, executionId, inputs, caller, context, mandateRef }: Job): Promise<void> {
    // The signal is made on first use, because that is slow and few skills ask for it.
    const signal = () => (this.#controller ??= new AbortController()).signal;
    try {
      const definition = this.options.skills[skill];
      const output = await definition?.run(JSON.parse(inputs), {
        principal: this.#principal,
        caller: JSON.parse(caller),
        context: context ? JSON.parse(context) : {},
        ...(mandateRef && { mandateRef }),
        executionId,
        get signal() {
          return signal();
        },
      });
      // What a deferred skill returns is ignored. But a generator's body has not run, so that must fail as an output.
      const isIgnored = definition?.deferred && !/^(Async)?Generator$/.test(tagOf(output));
      this.#outcome = outputOutcome(isIgnored ? undefined : output);
    } catch (error) {
      const isOurAbort = this.#controller?.signal.aborted && error === this.#controller.signal.reason;
      this.#outcome = isOurAbort ? CRASH : thrownOutcome(error, () => this.notifyOperator(error));
    }
    this.#onOutcome?.();
  }

  async waitForRun(ms: number): Promise<Outcome | undefined> {
    // A run that awaits nothing has ended by the next microtask, and then no timer is needed.
    await Promise.resolve();
    if (this.#outcome) return this.#outcome;
    let timer: ReturnType<typeof setTimeout> | undefined;
    await new Promise<void>((resolve) => {
      this.#onOutcome = resolve;
      timer = setTimeout(resolve, Math.min(Math.max(ms, 0), LONGEST_TIMER_MS));
    });
    clearTimeout(timer);
    return this.#outcome;
  }

  abortRun(): void {
    (this.#controller ??= new AbortController()).abort(new DOMException("The skill's time is up.", "TimeoutError"));
  }
}
