// `progress` in a run's context, and `provider.progress`.
import { SkillError } from "../error.js";
import { aFiniteNumberFrom, aString, anObjectOf } from "../rules.js";
import type { ProgressReport } from "../wasm/provider.js";
import type { LocalExecution, LocalExecutions } from "./local-executions.js";
import type { Progress } from "./types.js";

/** The core cuts a message much shorter. This only keeps a huge one from being copied there. */
const COPIED_MESSAGE_LENGTH = 1000;

const progressRule = anObjectOf({ done: aFiniteNumberFrom(0), total: aFiniteNumberFrom(0), message: aString });

/** The ways in which progress leaves this process. */
export interface ProgressOutlet {
  /** Resolves to whether the execution is still going on. */
  writeProgress(progress: ProgressReport): Promise<boolean>;
  notifyOperator(error: unknown): void;
}

/** Returns a copy, as the caller may change its object before the write. */
function checked(progress: Progress): ProgressReport {
  progressRule(progress, "progress");
  const { done, total, message } = progress;
  return { done, total, message: message?.slice(0, COPIED_MESSAGE_LENGTH) };
}

/** Resolves to false if the execution is known to have ended. A report that has to wait resolves at once. */
export async function reportProgress(
  executions: LocalExecutions,
  executionId: string,
  progress: Progress,
  outlet: ProgressOutlet,
): Promise<boolean> {
  const copy = checked(progress);
  const execution = executions.findOrAdd(executionId);
  // A write that had to wait has no caller to answer. So what it finds out is kept for the next report.
  const write = async () => {
    try {
      const goesOn = await outlet.writeProgress(copy);
      if (!goesOn) execution.close();
      return goesOn;
    } catch (error) {
      if (error instanceof SkillError && error.code === "SKILL_NOT_FOUND") executions.remove(executionId);
      throw error;
    }
  };
  const { throttle } = execution;
  if (!throttle) return false;
  return (await throttle.offer(write, () => write().catch((error) => outlet.notifyOperator(error)))) ?? true;
}

/** The function for a run's context. It never throws, since progress must not decide how the work ends. */
export function progressOfRun(execution: LocalExecution, outlet: ProgressOutlet): (progress: Progress) => void {
  let hasFailed = false;
  const notifyOnce = (error: unknown) => {
    if (!hasFailed) outlet.notifyOperator(error);
    hasFailed = true;
  };
  return (progress) => {
    execution.applyAbort();
    try {
      const copy = checked(progress);
      const write = () => outlet.writeProgress(copy).catch(notifyOnce);
      void execution.throttle?.offer(write, write);
    } catch (error) {
      notifyOnce(error);
    }
  };
}
