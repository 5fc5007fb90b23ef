// How far the work has come, as its provider tells it.
import type { ReportedProgress } from "./call.js";

const inWords = (amount: number) => amount.toLocaleString("en", { maximumFractionDigits: 2 });

export function ProgressBar({ progress: { done, total, message } }: { progress: ReportedProgress }) {
  const isMeasured = done !== undefined && total !== undefined && total > 0;
  const count = done === undefined ? "" : `${inWords(done)} ${isMeasured ? `of ${inWords(total)}` : "done"}`;
  return (
    <div class="progress-bar">
      {/* A bar is indeterminate only if it has no value at all, so each kind is an element of its own. */}
      {isMeasured ? (
        <progress key="measured" aria-label="Progress" aria-describedby="progress-text" value={done} max={total} />
      ) : (
        <progress key="indeterminate" aria-label="Progress" aria-describedby="progress-text" />
      )}
      <p id="progress-text">
        <span>{message}</span> <span class="muted count">{count}</span>
      </p>
    </div>
  );
}
