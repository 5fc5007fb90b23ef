// One call that may outlast a model's turn. It is sent once, and after that it is only ever asked about.
//
// Nothing polls between checks, so a call that the model forgets costs no requests and keeps no process alive. A check
// never awaits a promise of an earlier one, because that hangs a request in workerd. They share only this object's data.
import type { ClientOptions } from "../client.js";
import { SkillError } from "../error.js";
import type { CallOptions, Execution, Result } from "../types.js";
import { explainToModel, reworded } from "./advice.js";
import type { SkillTool } from "./skill-tool.js";
import { startTask, waitUntil } from "./waiting.js";

/** With a very short `waitMs`, a check would otherwise say "pending" of work that has long ended. */
const LEAST_TIME_TO_ASK_MS = 1000;
const LOOK_EVERY_MS = 25;
/** The deadline of `invoke`, which has these two in `src/limits.rs`. */
const DEFAULT_TIMEOUT_MS = 30_000;
const DEADLINE_GRACE_MS = 2000;

const CHECK_LATER = "To learn how it ends, you may call check_execution with this handle again later.";

const isFinal = ({ status }: { status: string }) => status !== "accepted" && status !== "running";

export class SlowCall {
  /** It is unset until the provider has answered, and again once there is an outcome. */
  #execution: Execution | undefined;
  #outcome: { result: Result } | { error: unknown } | undefined;
  #questionsInFlight = 0;
  readonly #deadline: number;

  /** `onKept` hears of each value that this object holds on to, in place of the one before. */
  constructor(
    readonly tool: SkillTool,
    private readonly defaults: Pick<ClientOptions, "signal" | "timeoutMs">,
    private readonly onKept: (value: unknown) => void,
  ) {
    const ownMs = (tool.descriptor.endpoint.timeout_ms ?? DEFAULT_TIMEOUT_MS) + DEADLINE_GRACE_MS;
    this.#deadline = performance.now() + (defaults.timeoutMs ?? ownMs);
  }

  /** Whether the output or the failure of the work is known. */
  get hasEnded(): boolean {
    return this.#outcome !== undefined;
  }

  /** Sends the call. Like `check`, it returns `undefined` if the work is still going on after `waitMs`. */
  async start(inputs: object | undefined, waitMs: number, options: CallOptions): Promise<Result | undefined> {
    const until = performance.now() + waitMs;
    const signal = options.signal ?? this.defaults.signal;
    if (signal?.aborted) throw signal.reason;
    // A provider that answers inline has given no execution to ask about, so its request must outlive this wait.
    const sending = startTask(this.defaults.signal, async (own) => {
      try {
        this.#execution = await this.tool.submit(inputs, { ...options, signal: own });
        this.onKept(this.#execution);
      } catch (error) {
        this.#end({ error });
      }
    });
    await waitUntil(until, signal, sending.done).catch((reason) => {
      sending.stop();
      throw reason;
    });
    try {
      if (this.#execution && isFinal(this.#execution)) await this.#ask(this.#execution, until, signal);
      return await this.#follow(until, { signal, onEvent: options.onEvent });
    } catch (error) {
      // Only the asking failed. The work goes on, and without a handle its result would be lost.
      if (error instanceof SkillError && error.reason !== "deadline" && !this.hasEnded) return undefined;
      throw error;
    }
  }

  async check(waitMs: number, options: CallOptions): Promise<Result | undefined> {
    const until = performance.now() + waitMs;
    const signal = options.signal ?? this.defaults.signal;
    if (signal?.aborted) throw signal.reason;
    try {
      while (!this.#execution && !this.#outcome && performance.now() < Math.min(until, this.#deadline)) {
        await waitUntil(Math.min(until, performance.now() + LOOK_EVERY_MS), signal);
      }
      // It asks even after the deadline, as the work may have ended in time while nobody was looking.
      const isAnswered = !this.#execution || (await this.#ask(this.#execution, until, signal));
      return isAnswered ? await this.#follow(until, { signal, onEvent: options.onEvent }) : undefined;
    } catch (error) {
      throw error instanceof SkillError && !this.hasEnded ? reworded(error, `${error.message}\n${CHECK_LATER}`) : error;
    }
  }

  /** Asks once how the execution stands, and returns whether the answer came in time. */
  async #ask(execution: Execution, until: number, signal: AbortSignal | undefined): Promise<boolean> {
    // The first question goes on after the wait, or an output that is slow to download would never arrive.
    const mayGoOn = this.#questionsInFlight++ === 0;
    let isAnswered = false;
    const asking = startTask(this.defaults.signal, async (own) => {
      try {
        const status = await this.tool.getStatus(execution, { signal: own });
        if (status.status === "completed") this.#end({ result: status as Result });
        // Only `waitFor` turns a failure into its error.
        else if (isFinal(status)) await this.#poll(execution, { signal: own });
        isAnswered = true;
      } finally {
        this.#questionsInFlight--;
      }
    });
    try {
      await waitUntil(Math.max(until, performance.now() + LEAST_TIME_TO_ASK_MS), signal, asking.done);
    } finally {
      if (!mayGoOn || signal?.aborted) asking.stop();
    }
    return isAnswered || this.hasEnded;
  }

  /** Polls for what is left of the wait, and then says how the call stands. */
  async #follow(until: number, options: CallOptions): Promise<Result | undefined> {
    const timeoutMs = Math.min(until, this.#deadline) - performance.now();
    if (this.#execution && timeoutMs >= 1) {
      await this.#poll(this.#execution, { ...options, timeoutMs }).catch((error) => {
        if (!(error instanceof SkillError && error.reason === "deadline")) throw error;
      });
    }
    if (this.#outcome && "error" in this.#outcome) throw this.#outcome.error;
    if (this.#outcome) return this.#outcome.result;
    // A timer may fire early, so a poll that ran to the deadline counts as having passed it.
    const hasPassed = performance.now() >= this.#deadline || (this.#execution && until >= this.#deadline);
    if (hasPassed) throw this.#deadlineError();
    return undefined;
  }

  /** It rejects only if the asking failed. A failure of the work itself is an outcome. */
  async #poll(execution: Execution, options: CallOptions): Promise<void> {
    try {
      this.#end({ result: await this.tool.waitFor(execution, options) });
    } catch (error) {
      const latest = error instanceof SkillError ? error.execution : undefined;
      if (latest?.status !== "failed" && latest?.status !== "timeout") throw error;
      this.#end({ error });
    }
  }

  #end(outcome: { result: Result } | { error: unknown }): void {
    this.#outcome ??= outcome;
    this.#execution = undefined;
    this.onKept("result" in outcome ? outcome.result.output : outcome.error);
  }

  #deadlineError(): SkillError {
    const error = new SkillError("INVOCATION_TIMEOUT", "The deadline passed before the skill finished.");
    const execution = this.#execution && { execution: this.#execution };
    return explainToModel(Object.assign(error, { reason: "deadline", mayHaveRun: true }, execution));
  }
}
