// The demo's tasks that wait for a person, who is the visitor.
import { redraw } from "../redraw.js";
import { clipped } from "../ui/text.js";

interface Task {
  request: string;
  decide(isApproved: boolean): Promise<unknown>;
}

/** By execution id. */
export const waiting = new Map<string, Task>();

export function Inbox({ executionId }: { executionId: string }) {
  const task = waiting.get(executionId);
  if (!task) return null;
  const decide = (isApproved: boolean) => (waiting.delete(executionId), redraw(), task.decide(isApproved));
  return (
    <div class="aside demo stack">
      <h3>You are the reviewer</h3>
      <p>The demo provider waits for a person to decide on “{clipped(task.request, 200)}”.</p>
      <div class="tools">
        <button class="primary" onClick={() => decide(true)}>
          Approve
        </button>
        <button onClick={() => decide(false)}>Decline</button>
      </div>
    </div>
  );
}
