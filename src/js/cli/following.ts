// Prints the progress of a call, and handles Ctrl-C.
import { type CallOptions, type Execution, SkillError, type SkillEvent } from "../load-inline.js";
import { EXIT } from "./failure.js";
import { ProgressDisplay } from "./progress.js";
import { stderr, stdout, toJson } from "./terminal.js";

/** A call cannot be resumed without its id, so after Ctrl-C we wait this long for the id to arrive. */
const GRACE_MS = 2000;

/** `wait` sends secrets to an execution's origins, so they must be the ones that were typed. */
const boundTo = (origins: string[], execution: Execution) => ({ ...execution, origins });

/** Returns the error, with the execution that it may have bound in that way. */
export function bindExecution(error: unknown, origins: string[]): unknown {
  if (!(error instanceof SkillError && error.execution)) return error;
  return Object.assign(error, { execution: boundTo(origins, error.execution) });
}

export function printExecution(execution: Execution, origins: string[]): void {
  stdout.line(toJson(boundTo(origins, execution)));
  stderr.line("To resume, save that in a file and run: skill-sharing wait FILE. To end it: skill-sharing cancel FILE");
}

/** Returns `undefined` if it was interrupted. `execution` is given for one that is resumed. */
export async function follow<T>(
  origins: string[],
  call: (options: CallOptions) => Promise<T>,
  execution?: Execution,
): Promise<T | undefined> {
  const controller = new AbortController();
  const display = new ProgressDisplay();
  let isInterrupted = false;
  let wasSent = false;

  function onEvent(event: SkillEvent): void {
    if (event.type === "request") wasSent = true;
    if (event.type === "retry") display.note(`retrying in ${event.delayMs} ms: ${event.message}`);
    if (event.type === "progress") display.update(event);
    if (event.type === "status") {
      execution = event.execution;
      display.note(`${event.status} ${execution.execution_id.slice(0, 200)}`.trimEnd());
    }
    // Nothing new may start once the user has said stop.
    if (isInterrupted && event.type !== "response") controller.abort();
  }
  function onInterrupt(): void {
    if (isInterrupted || execution || !wasSent) controller.abort();
    else setTimeout(() => controller.abort(), GRACE_MS).unref();
    isInterrupted = true;
  }

  process.on("SIGINT", onInterrupt);
  try {
    return await call({ signal: controller.signal, onEvent }).finally(() => display.clear());
  } catch (error) {
    if (!controller.signal.aborted) throw bindExecution(error, origins);
    process.exitCode = EXIT.interrupted;
    stderr.line(
      execution ? "Interrupted. The work goes on." : `Interrupted.${wasSent ? " The skill may run all the same." : ""}`,
    );
    if (execution) printExecution(execution, origins);
    return undefined;
  } finally {
    process.off("SIGINT", onInterrupt);
  }
}
