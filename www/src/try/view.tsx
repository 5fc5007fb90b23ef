// Try a skill: the chosen skill's form, once its descriptor has been read.
import { DEMO_HOST } from "../demo/address.js";
import { ReadingError } from "../network.js";
import { ReadingFailure } from "../ui/reading-failure.js";
import { Destination, SecretFields } from "../ui/secret-fields.js";
import { Waiting } from "../ui/waiting.js";
import type { Workspace } from "../workspace.js";
import { EngineGate } from "./engine-gate.js";
import { SkillForm } from "./form.js";
import type { Trial } from "./trial.js";

const LABELS = { key: "API key", header: "Key's header", token: "Bearer token" };

export function TryView({ workspace }: { workspace: Workspace }) {
  const { trial } = workspace;
  if (!trial) {
    return (
      <div class="empty">
        <h2>Choose a skill to call</h2>
        <p>Pick one under Discover, or try a valid descriptor from Validate.</p>
        <button onClick={() => workspace.list(DEMO_HOST, { isAnonymous: true })}>Browse the demo's skills</button>
      </div>
    );
  }
  const { state } = trial.descriptor;
  if (state.status === "waiting") return <Waiting task={trial.descriptor} what="Reading its descriptor" />;
  if (state.status === "failed")
    return <Unreadable failure={state.error as ReadingError} trial={trial} workspace={workspace} />;
  if (state.status === "cancelled") {
    return (
      <div class="empty">
        <p role="status">You stopped waiting for its descriptor.</p>
        <button onClick={() => trial.reload()}>Try again</button>
      </div>
    );
  }
  return (
    <EngineGate skill={state.value}>
      <SkillForm key={trial} skill={state.value} trial={trial} workspace={workspace} />
    </EngineGate>
  );
}

/** A descriptor may itself need credentials, and its origin need not be the one that listed it. */
function Unreadable({ failure, trial, workspace }: { failure: ReadingError; trial: Trial; workspace: Workspace }) {
  const { keyring } = workspace;
  const origin = trial.url && new URL(trial.url).origin;
  return (
    <div class="stack">
      <ReadingFailure
        failure={failure}
        workspace={workspace}
        takesCredentials={Boolean(origin)}
        onRetry={() => trial.reload()}
      />
      {origin && (
        <form class="card lookup" onSubmit={(event) => (event.preventDefault(), trial.reload())}>
          <SecretFields labels={LABELS} origin={origin} secrets={keyring.of(origin)} keyring={keyring} />
          <Destination origin={origin} />
          <div class="tools">
            <button>Read it with these</button>
          </div>
        </form>
      )}
    </div>
  );
}
