// The menu of samples, and of the visitor's earlier documents. Back alone cannot reach those that a new page replaced.
import { clipped } from "../ui/text.js";
import type { Workspace } from "../workspace.js";
import { SAMPLES } from "./samples.js";

const EARLIER = "draft-";

const sampleIndexOf = (text: string) => SAMPLES.findIndex((sample) => sample.text === text);

/** A draft need not be JSON, so this only looks for a name near its start. */
function titleOf(text: string): string {
  const start = text.slice(0, 1000);
  const name = /"name"\s*:\s*"([^"]+)"/.exec(start)?.[1] ?? start.trim();
  return `${clipped(name, 30)} (${text.length.toLocaleString("en")} characters)`;
}

export function DocumentMenu({ workspace }: { workspace: Workspace }) {
  const earlier = workspace.drafts.all.filter(
    ([id, text]) => id !== workspace.draftId && text !== "" && sampleIndexOf(text) < 0,
  );

  function choose(value: string) {
    if (value.startsWith(EARLIER)) workspace.reopen(Number(value.slice(EARLIER.length)));
    else workspace.open(SAMPLES[Number(value)]?.text ?? "");
  }

  return (
    <select
      aria-label="Samples"
      value={sampleIndexOf(workspace.text)}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      <option value={-1} disabled>
        Samples
      </option>
      {SAMPLES.map(({ name }, index) => (
        <option value={index}>{name}</option>
      ))}
      {earlier.length > 0 && (
        <optgroup label="Earlier documents">
          {earlier.map(([id, text]) => (
            <option value={EARLIER + id}>{titleOf(text)}</option>
          ))}
        </optgroup>
      )}
    </select>
  );
}
