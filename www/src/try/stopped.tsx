// What came of Cancel. The page says that work was cancelled only if its provider has said so.
import { SkillError } from "skill-sharing";
import { Waiting } from "../ui/waiting.js";
import type { Call } from "./call.js";

function outcomeOf({ cancellation, execution }: Call): { text: string; canAskAgain?: true } {
  if (!execution)
    return { text: "You stopped waiting before the provider answered. If it got the call, the work may go on." };
  const state = cancellation?.state;
  if (!state) return { text: "The page stopped waiting, as you had it forget the key. The work may go on." };
  if (state.status === "done") {
    return state.value.status === "failed"
      ? { text: "The provider has cancelled the work." }
      : { text: "The provider was asked to cancel, but the work has not ended yet.", canAskAgain: true };
  }
  const error = state.status === "failed" && state.error instanceof SkillError ? state.error : undefined;
  if (error?.reason === "unsupported") {
    return { text: "You only stopped waiting. This provider offers no way to cancel, so the work may go on." };
  }
  const answer = error?.status ? `answered with HTTP ${error.status}` : "did not answer";
  return {
    text: `You stopped waiting. Asked to cancel, the provider ${answer}, so the work may go on.`,
    canAskAgain: true,
  };
}

export function Stopped({ call }: { call: Call }) {
  const { cancellation } = call;
  if (cancellation?.isWaiting) {
    return (
      <>
        <Waiting task={cancellation} what="Asking the provider to cancel" onCancel={false} />
        <div class="tools">
          <button onClick={() => call.stop()}>Stop asking</button>
        </div>
      </>
    );
  }
  const { text, canAskAgain } = outcomeOf(call);
  return (
    <>
      <p role="status">{text}</p>
      <div class="tools when-filled">
        {canAskAgain && <button onClick={() => call.askToCancel()}>Ask again</button>}
        {call.canResume && <button onClick={() => call.resume()}>Keep waiting</button>}
      </div>
    </>
  );
}
