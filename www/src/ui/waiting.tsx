// What the page shows while it waits: for how long, and the way out.
import { useEffect, useState } from "preact/hooks";
import type { Task } from "../task.js";

interface WaitingProps {
  task: Task<unknown>;
  /** Such as "Asking example.com". */
  what: string;
  /** After this long, the visitor is asked whether to go on. */
  patienceMs?: number;
  /** `false` if the view has a Cancel button of its own. */
  onCancel?: (() => void) | false;
}

const TICK_MS = 250;
export const USUAL_PATIENCE_MS = 30_000;

export function Waiting({ task, what, patienceMs = USUAL_PATIENCE_MS, onCancel = () => task.cancel() }: WaitingProps) {
  const [, setNow] = useState(0);
  const [extended, setExtended] = useState({ task, untilMs: 0 });
  useEffect(() => {
    const timer = setInterval(() => setNow(performance.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  const elapsedMs = performance.now() - task.startedAt;
  const isOverdue = elapsedMs > Math.max(patienceMs, extended.task === task ? extended.untilMs : 0);

  return (
    <div class={`aside waiting ${isOverdue ? "warning" : ""}`}>
      <p>
        <span role="status">
          {what}… {isOverdue && "This is taking longer than it should."}
        </span>{" "}
        <span class="muted" role="timer">
          {Math.floor(elapsedMs / 1000)} s
        </span>
      </p>
      {isOverdue && (
        <button type="button" onClick={() => setExtended({ task, untilMs: elapsedMs + 2 * USUAL_PATIENCE_MS })}>
          Keep waiting
        </button>
      )}
      {onCancel && (
        <button type="button" onClick={onCancel}>
          Cancel
        </button>
      )}
    </div>
  );
}
