// A call's timeline, its end, and its log.
import { useEffect, useRef } from "preact/hooks";
import { SkillError } from "skill-sharing";
import { Inbox } from "../demo/inbox.js";
import { Failure } from "../ui/failure.js";
import { Code } from "../ui/text.js";
import { USUAL_PATIENCE_MS, Waiting } from "../ui/waiting.js";
import type { Call } from "./call.js";
import type { Exchange } from "./exchange-log.js";
import { Output } from "./output.js";
import { ProgressBar } from "./progress-bar.js";
import { Stopped } from "./stopped.js";

interface ProgressProps {
  call: Call;
  takesCredentials: boolean;
  onRetry: () => void;
}

/** For these reasons, an error's details are a server's own. */
const SERVERS_DETAILS = new Set(["http", "provider", "cancelled", "invalid-response"]);

function Logged({ exchange }: { exchange: Exchange }) {
  const { line, status = "…", times, request, reply } = exchange;
  return (
    <details>
      <summary>
        <code>{line}</code>
        <span class="badge">{times > 1 ? `${status} × ${times}` : status}</span>
      </summary>
      <h4>Request</h4>
      <pre>{request}</pre>
      {reply && <h4>Reply</h4>}
      {reply && <pre>{reply}</pre>}
    </details>
  );
}

function End({ call, takesCredentials, onRetry }: ProgressProps) {
  const { task, log, skill, execution, progress } = call;
  const { state } = task;
  const resume = call.canResume && <button onClick={() => call.resume()}>Keep waiting</button>;
  if (state.status === "done") return <Output result={state.value} call={call} />;
  if (state.status === "waiting") {
    const patienceMs = skill.endpoint.timeout_ms ?? USUAL_PATIENCE_MS;
    return (
      <>
        {progress && <ProgressBar progress={progress} />}
        <Waiting task={task} what="Waiting for the result" patienceMs={patienceMs} onCancel={false} />
        {execution && <Inbox key={execution.execution_id} executionId={execution.execution_id} />}
      </>
    );
  }
  if (state.status === "cancelled") return <Stopped call={call} />;
  const { error } = state;
  const details = error instanceof SkillError && SERVERS_DETAILS.has(error.reason) ? error.details : undefined;
  return (
    <Failure
      error={error}
      errorBody={log.body}
      isReading={false}
      headers={[...log.headers]}
      takesCredentials={takesCredentials}
      onRetry={onRetry}
      actions={resume}
    >
      {details !== undefined && <Code text={JSON.stringify(details, null, 2)} name="the details" />}
    </Failure>
  );
}

export function Progress(props: ProgressProps) {
  const { steps, task, cancellation, log } = props.call;
  const card = useRef<HTMLElement>(null);
  // On a narrow screen it lies below the form.
  useEffect(() => void (task.isWaiting && card.current?.scrollIntoView({ block: "nearest" })), []);
  return (
    <>
      <section class="card stack progress" ref={card}>
        <h3>Timeline</h3>
        <ol class={`timeline ${task.isWaiting || cancellation?.isWaiting ? "live" : ""}`} aria-live="polite">
          {steps.map(({ name, ms }) => (
            <li class={name}>
              {name} <span class="muted">{(ms / 1000).toFixed(2)} s</span>
            </li>
          ))}
        </ol>
        <End {...props} />
      </section>
      {log.exchanges.length > 0 && (
        <section class="card">
          <h3>Log</h3>
          <ul class="rows log">
            {log.exchanges.map((exchange) => (
              <li key={exchange}>
                <Logged exchange={exchange} />
              </li>
            ))}
          </ul>
        </section>
      )}
    </>
  );
}
