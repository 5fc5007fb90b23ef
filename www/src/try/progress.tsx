// A call's timeline, its end, and its log.
import { useEffect, useRef } from "preact/hooks";
import { type Result, SkillError } from "skill-sharing";
import { indentJson } from "../../../src/js/cli/indent-json.js";
import { exactOutputText } from "../../../src/js/exact-output.js";
import { Inbox } from "../demo/inbox.js";
import { redact } from "../secrets.js";
import { Failure } from "../ui/failure.js";
import { Code, Explanations } from "../ui/text.js";
import type { Call, Exchange } from "./call.js";

function textOf(result: Result): string | undefined {
  const { output } = result;
  const exact = exactOutputText(result);
  if (exact !== undefined) return indentJson(exact);
  if (output instanceof Uint8Array) return undefined;
  return typeof output === "string" ? output : JSON.stringify(output, null, 2);
}

function Output({ result, call }: { result: Result; call: Call }) {
  const { output, warnings } = result;
  const text = textOf(result);
  return (
    <>
      <h3>Output</h3>
      {text && <Code text={redact(text, call.secrets)} name="the output" />}
      {output instanceof Uint8Array && (
        <p>The skill gave {output.length.toLocaleString("en")} bytes that are not text.</p>
      )}
      {(output === undefined || output === "") && <p class="muted">The skill completed with no output.</p>}
      {warnings.length > 0 && (
        <div class="aside warning">
          <Explanations problems={warnings} />
        </div>
      )}
    </>
  );
}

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

export function Progress({ call }: { call: Call }) {
  const { steps, end, log, executionId } = call;
  const card = useRef<HTMLElement>(null);
  // On a narrow screen it lies below the form.
  useEffect(() => void card.current?.scrollIntoView({ block: "nearest" }), []);
  const error = typeof end === "object" && "error" in end ? end.error : undefined;
  const details =
    error instanceof SkillError && !["invalid-document", "untrusted"].includes(error.reason)
      ? error.details
      : undefined;
  return (
    <>
      <section class="card stack progress" ref={card}>
        <h3>Timeline</h3>
        <ol class={`timeline ${end ? "" : "live"}`} aria-live="polite">
          {steps.map(({ name, ms }) => (
            <li class={name}>
              {name} <span class="muted">{(ms / 1000).toFixed(2)} s</span>
            </li>
          ))}
        </ol>
        {!end && executionId && <Inbox key={executionId} executionId={executionId} />}
        {end === "cancelled" && <p>You stopped waiting. The protocol has no way to cancel, so the work may go on.</p>}
        {typeof end === "object" && "result" in end && <Output result={end.result} call={call} />}
        {error !== undefined && (
          <Failure error={error} isReading={false} headers={[...call.headers]}>
            {details !== undefined && <Code text={JSON.stringify(details, null, 2)} name="the details" />}
          </Failure>
        )}
      </section>
      {log.length > 0 && (
        <section class="card">
          <h3>Log</h3>
          <ul class="rows log">
            {log.map((exchange) => (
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
