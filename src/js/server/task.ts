// Steps a flow of either server's module to its end. See `src/wasm/server/task.rs`.
import { fromCore } from "../error.js";
import type { Task } from "../wasm/provider.js";

export async function runTask<T>(task: Task): Promise<T> {
  try {
    let promise = task.resume(undefined, false);
    while (promise) {
      let outcome: unknown;
      let wasRejected = false;
      try {
        outcome = await promise;
      } catch (error) {
        outcome = error;
        wasRejected = true;
      }
      promise = task.resume(outcome, wasRejected);
    }
    return task.result();
  } catch (thrown) {
    throw fromCore(thrown);
  } finally {
    try {
      task.free();
    } catch {
      // After a trap the task is still borrowed and cannot be freed. The trap is the error to report.
    }
  }
}
