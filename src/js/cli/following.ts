// Prints the progress and the result of a call, and handles Ctrl-C.
import { exactOutputText } from "../exact-output.js";
import { type CallOptions, type Execution, type Result, SkillError, type SkillEvent } from "../load-inline.js";
import { EXIT } from "./failure.js";
import { indentJson } from "./indent-json.js";
import { printWarnings } from "./problems.js";
import { stderr, stdout, printable, printableBlock, toJson } from "./terminal.js";

/** A call cannot be resumed without its id, so after Ctrl-C we wait this long for the id to arrive. */
const GRACE_MS = 2000;

/** `wait` sends secrets to an execution's origins, so they must be the ones that were typed. */
const boundTo = (origins: string[], execution: Execution) => ({ ...execution, origins });

export function printExecution(execution: Execution, origins: string[]): void {
  stdout.line(toJson(boundTo(origins, execution)));
  stderr.line("To resume, save that in a file and run: skill-sharing wait FILE");
}

/** Returns `undefined` if it was interrupted. `execution` is given for one that is resumed. */
export async function follow<T>(
  origins: string[],
  call: (options: CallOptions) => Promise<T>,
  execution?: Execution,
): Promise<T | undefined> {
  const controller = new AbortController();
  const start = performance.now();
  let isInterrupted = false;
  let wasSent = false;
  const progress = (text: string) =>
    stderr.line(`${stderr.colors.dim(`${((performance.now() - start) / 1000).toFixed(1)}s`)} ${printable(text)}`);

  function onEvent(event: SkillEvent): void {
    if (event.type === "request") wasSent = true;
    if (event.type === "retry") progress(`retrying in ${event.delayMs} ms: ${event.message}`);
    if (event.type === "status") {
      execution = event.execution;
      progress(`${event.status} ${execution.execution_id.slice(0, 200)}`.trimEnd());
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
    return await call({ signal: controller.signal, onEvent });
  } catch (error) {
    if (error instanceof SkillError && error.execution)
      Object.assign(error, { execution: boundTo(origins, error.execution) });
    if (!controller.signal.aborted) throw error;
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

/** Like `toJson`, for JSON text, whose numbers stay as they are written. */
const exactJson = (text: string) => indentJson(text).split("\n").map(printable).join("\n");

export function printResult(result: Result, { json }: { json?: boolean }): void {
  const { output, ...rest } = result;
  const exact = exactOutputText(result);
  if (exact !== undefined) {
    if (json) return stdout.line(exactJson(`${JSON.stringify(rest).slice(0, -1)},"output":${exact}}`));
    // Nothing is rounded here, so there is no need to warn of it.
    printWarnings(rest.warnings.filter(({ code }) => code !== "number-rounded"));
    return stdout.line(exactJson(exact));
  }
  const base64 = output instanceof Uint8Array ? Buffer.from(output).toString("base64") : undefined;
  if (json) return stdout.line(toJson({ ...rest, ...(base64 === undefined ? { output } : { output_base64: base64 }) }));
  printWarnings(rest.warnings);
  if (output instanceof Uint8Array && !process.stdout.isTTY) {
    process.stdout.write(output);
  } else if (base64 !== undefined) {
    stderr.line("The output is bytes, shown in base64. A pipe or a file gets them as they are.");
    stdout.line(base64);
  } else if (typeof output === "string") {
    process.stdout.write(printableBlock(output.endsWith("\n") ? output : `${output}\n`));
  } else if (output !== undefined) {
    stdout.line(toJson(output));
  }
}
