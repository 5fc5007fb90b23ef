// What this process knows of executions that the store does not: their signals, principals and waiting progress.
import { ProgressThrottle } from "./progress-throttle.js";
import type { Principal } from "./types.js";

/** An execution that ends in another process is never removed here, so only the latest of those at rest are kept. */
const MOST_AT_REST = 10_000;

export class LocalExecution {
  // Both are made on first use, because that is slow and few skills ask for them.
  #controller: AbortController | undefined;
  #throttle: ProgressThrottle | undefined;
  #reason: DOMException | undefined;
  #wake: (() => void) | undefined;
  #isClosed = false;
  /** It is called when the execution is found to have ended. */
  onClose: (() => void) | undefined;

  constructor(readonly principal: Principal | null) {}

  get signal(): AbortSignal {
    if (!this.#controller) {
      this.#controller = new AbortController();
      // Workers let only the request that made a signal abort it. A promise takes the order back to that request.
      new Promise<void>((resolve) => (this.#wake = resolve)).then(() => this.applyAbort()).catch(() => {});
      this.applyAbort();
    }
    return this.#controller.signal;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** It is undefined once the execution has ended. */
  get throttle(): ProgressThrottle | undefined {
    return this.#isClosed ? undefined : (this.#throttle ??= new ProgressThrottle());
  }

  /** Any request may call this. */
  abort(reason: DOMException): void {
    this.#reason ??= reason;
    this.#wake?.();
  }

  /** Only the run's own request may call this. */
  applyAbort(): void {
    if (this.#reason) this.#controller?.abort(this.#reason);
  }

  /** Whether a run threw this because its signal was aborted. Node and many libraries wrap or replace the reason. */
  isCauseOf(error: unknown): boolean {
    const { cause, name } = Object(error);
    return Boolean(this.#reason) && (error === this.#reason || cause === this.#reason || name === "AbortError");
  }

  close(): void {
    this.#isClosed = true;
    this.#throttle?.close();
    this.onClose?.();
  }
}

export class LocalExecutions {
  /** Those whose `run` has not returned. */
  readonly #running = new Map<string, LocalExecution>();
  /** Those that were handed over, or that only `provider.progress` has named. The oldest comes first. */
  readonly #atRest = new Map<string, LocalExecution>();

  start(executionId: string, execution: LocalExecution): void {
    this.#running.set(executionId, execution);
  }

  /** For a deferred execution whose `run` has returned. */
  handOver(executionId: string): void {
    const execution = this.#running.get(executionId);
    this.#running.delete(executionId);
    if (!execution) return;
    // The callback would keep its whole request in memory.
    execution.onClose = undefined;
    this.#putToRest(executionId, execution);
  }

  /** For a run that has returned or run out of time. It leaves one that was handed over. */
  stop(executionId: string): void {
    this.#running.get(executionId)?.close();
    this.#running.delete(executionId);
  }

  findOrAdd(executionId: string): LocalExecution {
    return this.#find(executionId) ?? this.#putToRest(executionId, new LocalExecution(null));
  }

  remove(executionId: string): LocalExecution | undefined {
    const execution = this.#find(executionId);
    this.#running.delete(executionId);
    this.#atRest.delete(executionId);
    execution?.close();
    return execution;
  }

  #find(executionId: string): LocalExecution | undefined {
    return this.#running.get(executionId) ?? this.#atRest.get(executionId);
  }

  #putToRest(executionId: string, execution: LocalExecution): LocalExecution {
    this.#atRest.set(executionId, execution);
    if (this.#atRest.size > MOST_AT_REST) {
      const [oldest = ""] = this.#atRest.keys();
      this.#atRest.delete(oldest);
    }
    return execution;
  }
}
