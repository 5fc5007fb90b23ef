// The operator's functions and keys, wrapped for `src/wasm/server/effects.rs`.
import { onAbort } from "../abort.js";
import { runEngine } from "../engine-slot.js";
import { sign } from "../keys.js";
import { tagOf } from "../values.js";
import type {
  Principal as CorePrincipal,
  ExecutionEnd,
  InputIssue,
  Job,
  OutputRules,
  ProgressReport,
  Refusal,
  WasmProvider,
} from "../wasm/provider.js";
import { Effects } from "./effects.js";
import { LocalExecution, type LocalExecutions } from "./local-executions.js";
import { ABANDONED, type Outcome, UNWANTED, outputOutcome, thrownOutcome } from "./outcome.js";
import { discard, outcomeOfOutput } from "./output.js";
import { OWN_CHECKS, type SkillWithChecks, shortened } from "./own-checks.js";
import { progressOfRun } from "./progress.js";
import { refusalOf } from "./refusal.js";
import { Context } from "./run-context.js";
import { publicKeys } from "./signing.js";
import { runTask } from "./task.js";
import type { Principal, ProviderEvent, ProviderOptions } from "./types.js";

/** A timer set for longer than this fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** How long a Worker is kept alive for a run to clean up, after something else has ended its execution. */
const CLEAN_UP_MS = 2000;

/** A provider for one `env`. */
export interface BuiltProvider {
  core: WasmProvider;
  options: ProviderOptions;
  executions: LocalExecutions;
}

/** Each request, and each call of `get`, `progress`, `complete` or `fail`, has one of its own. */
export class ProviderEffects extends Effects<ProviderOptions> {
  #principal: Principal | null = null;
  #checkedInputs: { value: unknown } | undefined;
  /** The execution that this request has started. */
  #execution: LocalExecution | undefined;
  #outcome: Outcome | undefined;
  #onOutcome: (() => void) | undefined;

  runEngine = runEngine;
  /** `complete` and `fail` set it. It never rejects. */
  givenOutcome?: (rules: OutputRules) => Promise<Outcome>;

  constructor(private readonly built: BuiltProvider) {
    super(built.options);
  }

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

  beforeRun(skillId: string): Promise<Refusal | undefined> {
    const { beforeRun } = this.options;
    return refusalOf(() => beforeRun?.({ skillId, principal: this.#principal, request: this.request }));
  }

  async checkInputs(position: number, inputs: string): Promise<InputIssue[] | undefined> {
    const skill: SkillWithChecks | undefined = this.options.skills[position];
    const verdict = await skill?.[OWN_CHECKS]?.input?.(JSON.parse(inputs));
    if (!verdict) throw new TypeError("The skill has lost its input schema since the provider was created.");
    if ("issues" in verdict) return shortened(verdict.issues);
    this.#checkedInputs = verdict;
    return undefined;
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

  async #run(job: Job): Promise<void> {
    const { executionId, isInline } = job;
    const { executions } = this.built;
    const execution = (this.#execution = new LocalExecution(this.#principal));
    if (!isInline) executions.start(executionId, execution);
    let stopWatching: (() => void) | undefined;
    try {
      const skill = this.options.skills[job.skill];
      if (!skill) throw new TypeError("There is no such skill.");
      this.#emit({ type: "start", skillId: job.skillId, executionId, principal: this.#principal });
      if (isInline && skill.abortOnDisconnect) stopWatching = this.#abortOnDisconnect(execution);
      const inputs = this.#checkedInputs ? this.#checkedInputs.value : JSON.parse(job.inputs);
      this.#checkedInputs = undefined;
      // Nobody can poll an inline call.
      const progress = isInline ? () => {} : progressOfRun(execution, this);
      const output = await skill.run(inputs, new Context(job, execution, this.request, progress));
      if (execution.isClosed) {
        discard(output);
        this.#outcome = UNWANTED;
      } else if (!skill.deferred) {
        this.#outcome = await outcomeOfOutput(output, skill, job.maxFileBytes, execution);
      } else {
        // What a deferred skill returns is ignored. But a generator's body has not run, so that must fail as an output.
        const isGenerator = /^(Async)?Generator$/.test(tagOf(output));
        this.#outcome = outputOutcome(isGenerator ? output : undefined);
        if (!isGenerator) executions.handOver(executionId);
      }
    } catch (error) {
      if (execution.isCauseOf(error)) this.#outcome = execution.isClosed ? UNWANTED : ABANDONED;
      else this.#outcome = thrownOutcome(error, () => this.notifyOperator(error));
    }
    if (!isInline) executions.stop(executionId);
    stopWatching?.();
    this.#onOutcome?.();
  }

  #abortOnDisconnect(execution: LocalExecution): () => void {
    const { signal } = this.request;
    const abort = () => execution.abort(new DOMException("The caller has disconnected.", "AbortError"));
    if (signal.aborted) abort();
    return onAbort(signal, abort);
  }

  async waitForRun(ms: number): Promise<Outcome | undefined> {
    // A run that awaits nothing has ended after two microtasks, and then no timer is needed.
    await Promise.resolve();
    await Promise.resolve();
    if (this.#outcome) return this.#outcome;
    if (!this.#execution?.isClosed) await this.#waitForChange(ms);
    if (this.#outcome || !this.#execution?.isClosed) return this.#outcome;
    await this.#waitForChange(Math.min(ms, CLEAN_UP_MS));
    return UNWANTED;
  }

  /** Waits until the run returns, the execution ends, or the time is up. */
  async #waitForChange(ms: number): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    await new Promise<void>((resolve) => {
      this.#onOutcome = resolve;
      if (this.#execution) this.#execution.onClose = resolve;
      timer = setTimeout(resolve, Math.min(Math.max(ms, 0), LONGEST_TIMER_MS));
    });
    clearTimeout(timer);
  }

  abortRun(): void {
    this.built.executions.stop(this.executionId ?? "");
    this.#execution?.close();
    this.#execution?.abort(new DOMException("The skill's time is up.", "TimeoutError"));
  }

  /** It is a task of its own, beside the one that waits for the run. */
  writeProgress(progress: ProgressReport): Promise<boolean> {
    return runTask(this.built.core.progress(this.executionId ?? "", progress, this));
  }

  executionEnded({ executionId, skillId, status, durationMs, hasOwner, isOwnDoing }: ExecutionEnd): void {
    const execution = this.built.executions.remove(executionId);
    if (status === "failed") execution?.abort(new DOMException("The execution was cancelled or failed.", "AbortError"));
    if (!isOwnDoing) return;
    // Only an execution's owner gets as far as polling or cancelling it.
    const principal = execution?.principal ?? (hasOwner || this.#execution ? this.#principal : null);
    this.#emit({ type: "end", skillId, executionId, principal, status, durationMs });
  }

  #emit(event: ProviderEvent): void {
    const { onEvent } = this.options;
    if (onEvent) this.keepAlive((async () => onEvent(event))().catch((error) => this.notifyOperator(error)));
  }
}
