// One call, as it is watched: its steps and its end.
import {
  type Execution,
  type Result,
  type SkillDescriptor,
  type SkillEvent,
  type Status,
  cancel,
  invoke,
  waitFor,
} from "skill-sharing";
import { isDemo } from "../demo/address.js";
import { type Keyring, hasAny, valuesOf } from "../keyring.js";
import { LEAVE_IT_TO_THE_VISITOR, isKeyDocumentUrl } from "../network.js";
import { redraw } from "../redraw.js";
import { Task } from "../task.js";
import { credentialsFor, originsOf, secretsFor } from "./auth.js";
import { ExchangeLog } from "./exchange-log.js";

const DEMO_POLL_MS = 400;

export type ReportedProgress = Extract<SkillEvent, { type: "progress" }>;

export class Call {
  readonly steps: { name: string; ms: number }[] = [];
  /** The secrets that this call may have sent. No other is hidden in what it shows. */
  readonly secrets: string[] = [];
  readonly log = new ExchangeLog(this.secrets);
  execution: Execution | undefined;
  progress: ReportedProgress | undefined;
  task: Task<Result>;
  /** The latest request to cancel, since the page last waited for the result. */
  cancellation: Task<Status> | undefined;

  #startedAt = performance.now();

  constructor(
    readonly skill: SkillDescriptor,
    inputs: object,
    private readonly keyring: Keyring,
  ) {
    this.task = new Task(async (signal) => invoke(skill, inputs, this.#options(signal)));
  }

  /** Whether the page has stopped following work that may still give a result. */
  get canResume(): boolean {
    const isUnfinished = this.execution && !["failed", "timeout"].includes(this.execution.status);
    return Boolean(isUnfinished) && ["failed", "cancelled"].includes(this.task.state.status);
  }

  /** Polls again. It never runs the skill a second time. */
  resume(): void {
    const { execution } = this;
    this.cancellation = undefined;
    if (execution) this.task = new Task(async (signal) => waitFor(execution, this.#options(signal)));
    redraw();
  }

  /** Stops waiting at once, and asks the provider to end the work. */
  cancel(): void {
    if (!this.task.isWaiting) return;
    if (!this.execution) return this.stop();
    this.task.cancel();
    this.askToCancel();
  }

  /** If the provider has made no offer to cancel, the library sends nothing and says so. */
  askToCancel(): void {
    const { execution } = this;
    if (!execution) return;
    const ask = async (signal: AbortSignal) => {
      try {
        return await cancel(execution, { ...this.#options(signal), onEvent: (event) => this.#onCancelEvent(event) });
      } catch (error) {
        this.#addStep("stopped");
        throw error;
      }
    };
    this.cancellation = new Task(ask, (status) => this.#onCancelAnswer(status));
    redraw();
  }

  /** Ends the page's requests, and tells the provider nothing. */
  stop(): void {
    this.task.cancel();
    this.cancellation?.cancel();
    this.#addStep("stopped");
  }

  #onCancelAnswer({ status, error }: Status): void {
    if (status === "accepted" || status === "running") this.#addStep("stopped");
    else if (status === "failed" && error?.code === "CANCELLED") this.#addStep("cancelled");
    else {
      // The work had ended before the request arrived, so its own outcome is shown.
      this.#addStep(status);
      this.resume();
    }
  }

  #onCancelEvent(event: SkillEvent): void {
    if (event.type === "status") this.execution = event.execution;
    if (event.type !== "request") return;
    this.log.hideHeaders(event.headers);
    this.#addStep("cancelling");
  }

  #options(signal: AbortSignal) {
    const { skill, keyring } = this;
    const held = originsOf(skill).map((origin) => ({ origin, secrets: secretsFor(skill, keyring.of(origin)) }));
    const values = held.flatMap(({ secrets }) => valuesOf(secrets));
    this.secrets.push(...values);
    keyring.noteSent(values);
    return {
      ...LEAVE_IT_TO_THE_VISITOR,
      // An origin that has no key is listed too, so that the library reports just that.
      credentials: held.map(
        ({ origin, secrets }) => credentialsFor(skill, secrets, origin) ?? { apiKey: "", origins: [origin] },
      ),
      signal,
      fetch: async (request: Request) => {
        // The library holds its own copy of a key, so only stopping the call keeps a forgotten one from being sent.
        if (held.some(({ origin, secrets }) => hasAny(secrets) && !hasAny(keyring.of(origin)))) this.stop();
        signal.throwIfAborted();
        return this.log.fetch(request);
      },
      onEvent: (event: SkillEvent) => this.#onEvent(event),
      pollIntervalMs: isDemo(skill.endpoint.url) ? DEMO_POLL_MS : undefined,
    };
  }

  #addStep(name: string): void {
    if (this.steps.at(-1)?.name !== name) this.steps.push({ name, ms: performance.now() - this.#startedAt });
    redraw();
  }

  #onEvent(event: SkillEvent): void {
    if (event.type === "request") {
      this.log.hideHeaders(event.headers);
      const isSent = this.steps.some(({ name }) => name === "sent");
      if (!isSent) this.#addStep(isKeyDocumentUrl(event.url) ? "verifying" : "sent");
    }
    if (event.type === "retry") this.#addStep("retrying");
    if (event.type === "progress") this.progress = event;
    if (event.type === "status") {
      this.execution = event.execution;
      this.#addStep(event.status);
    }
    redraw();
  }
}
