// The second argument of a skill's `run`.
import type { Job } from "../wasm/provider.js";
import type { LocalExecution } from "./local-executions.js";
import type { Principal, RunContext } from "./types.js";

/** It is a class because V8 is slow to make an object literal that has a getter. */
export class Context implements RunContext {
  /** One getter serves all. It is an own property, so that `{ ...context }` keeps the signal. */
  static readonly #SIGNAL: PropertyDescriptor = {
    enumerable: true,
    configurable: true,
    get(this: Context) {
      return this.#execution.signal;
    },
  };

  readonly principal: Principal | null;
  readonly caller: RunContext["caller"];
  readonly context: RunContext["context"];
  readonly executionId: string;
  declare readonly mandateRef?: string;
  declare readonly signal: AbortSignal;
  readonly #execution: LocalExecution;
  readonly #request: Request;

  constructor(
    job: Job,
    execution: LocalExecution,
    request: Request,
    readonly progress: RunContext["progress"],
  ) {
    this.principal = execution.principal;
    this.caller = JSON.parse(job.caller);
    this.context = job.context ? JSON.parse(job.context) : {};
    this.executionId = job.executionId;
    if (job.mandateRef) this.mandateRef = job.mandateRef;
    this.#execution = execution;
    this.#request = request;
    Object.defineProperty(this, "signal", Context.#SIGNAL);
  }

  /** It holds the caller's credentials, so it stays out of a context that is logged, copied or returned. */
  get request(): Request {
    return this.#request;
  }
}
