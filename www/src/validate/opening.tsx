// Takes the report's place while a document is on its way into the editor, or has failed to arrive.
import { LinkError } from "../links.js";
import { ReadingError } from "../network.js";
import { ReadingFailure } from "../ui/reading-failure.js";
import { Waiting } from "../ui/waiting.js";
import type { Opening, Workspace } from "../workspace.js";

export function OpeningReport({ opening, workspace }: { opening: Opening; workspace: Workspace }) {
  const { what, task, retry } = opening;
  const error = task.state.status === "failed" ? task.state.error : undefined;
  const repaired = error instanceof LinkError ? error.repaired : undefined;
  return (
    <section class="report">
      {task.isWaiting && <Waiting task={task} what={`Opening ${what}`} onCancel={() => workspace.stopOpening()} />}
      {error instanceof ReadingError && <ReadingFailure failure={error} workspace={workspace} onRetry={retry} />}
      {error instanceof Error && !(error instanceof ReadingError) && (
        <div class="failure">
          <p role="alert">
            <strong>{what === "the link" ? "The link" : what} was not opened.</strong> {error.message}
          </p>
          {repaired && <button onClick={() => workspace.followLink(repaired)}>Decode it and open it</button>}
        </div>
      )}
      {!task.isWaiting && (
        <p class="muted">
          The editor holds its earlier text.{" "}
          <button class="small" onClick={() => workspace.stopOpening()}>
            Check that text
          </button>
        </p>
      )}
    </section>
  );
}
