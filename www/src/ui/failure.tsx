// Why a request failed, and the buttons that do something about it.
import type { ComponentChildren } from "preact";
import { SkillError } from "skill-sharing";
import { diagnose } from "./diagnosis.js";
import { useNetworkDiagnosis } from "./network-diagnosis.js";
import { focusSecretField } from "./secret-fields.js";
import { Code, Explanations, clipped } from "./text.js";

interface FailureProps {
  error: unknown;
  /** The body that came with an error status, with any secrets hidden. */
  errorBody: string | undefined;
  /** Whether it was a request for a document, rather than a call. */
  isReading: boolean;
  /** The headers that a preflight would have had to allow. */
  headers: string[];
  /** Whether this view has fields for credentials. */
  takesCredentials: boolean;
  onRetry: (() => void) | undefined;
  /** Further buttons. */
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Failure(props: FailureProps) {
  const { error, errorBody, isReading, headers, takesCredentials, onRetry, actions, children } = props;
  const network = useNetworkDiagnosis(error, isReading, headers);
  const { title, text, remedy, quote, problems } = network ?? diagnose(error, isReading, errorBody);
  const isOutcomeUnknown =
    error instanceof SkillError && error.mayHaveRun && !["provider", "cancelled"].includes(error.reason);
  return (
    <div class="failure">
      <div role="alert">
        <h2>{title}</h2>
        {text && <p>{text}</p>}
        {quote && (
          <p>
            It says: <q>{clipped(quote, 500)}</q>
          </p>
        )}
        {isOutcomeUnknown && <p>The skill may have run, so a new call could run it twice.</p>}
      </div>
      {problems && <Explanations problems={problems} />}
      {network?.cors && <p>{network.cors.advice}</p>}
      {network?.cors && <Code text={network.cors.headers} name="the headers" />}
      <div class="tools when-filled">
        {remedy === "credentials" && takesCredentials && (
          <button onClick={(event) => focusSecretField(event.currentTarget)}>Enter credentials</button>
        )}
        {remedy === "retry" && onRetry && !isOutcomeUnknown && <button onClick={onRetry}>Try again</button>}
        {actions}
      </div>
      {children}
    </div>
  );
}
