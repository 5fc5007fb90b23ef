// Anything that the page waits for.
import { redraw } from "./redraw.js";

export type TaskState<T> =
  { status: "waiting" } | { status: "done"; value: T } | { status: "failed"; error: unknown } | { status: "cancelled" };

/** It has no deadline, because a person is watching and can cancel. An answer that comes after that is dropped. */
export class Task<T> {
  state: TaskState<T> = { status: "waiting" };
  readonly startedAt = performance.now();
  #controller = new AbortController();

  /** `onDone` is not called if the task is cancelled first. */
  constructor(work: (signal: AbortSignal) => Promise<T>, onDone?: (value: T) => void) {
    work(this.#controller.signal).then(
      (value) => this.#end({ status: "done", value }) && onDone?.(value),
      (error) => this.#end({ status: "failed", error }),
    );
  }

  get isWaiting(): boolean {
    return this.state.status === "waiting";
  }

  get value(): T | undefined {
    return this.state.status === "done" ? this.state.value : undefined;
  }

  cancel(): void {
    if (this.#end({ status: "cancelled" })) this.#controller.abort();
  }

  /** Returns false if it had ended already. */
  #end(state: TaskState<T>): boolean {
    if (!this.isWaiting) return false;
    this.state = state;
    redraw();
    return true;
  }
}
