// One input of a skill, with its errors.
import { useId } from "preact/hooks";
import type { Parameter } from "skill-sharing";
import { clipped } from "../ui/text.js";
import { type Entry, choicesOf, controlOf } from "./entries.js";

interface FieldProps {
  input: Parameter;
  entry: Entry | undefined;
  problems: string[];
  onChange: (entry: Entry) => void;
}

const shown = (value: unknown) => clipped(typeof value === "string" && value ? value : JSON.stringify(value), 200);

export function Field({ input, entry, problems, onChange }: FieldProps) {
  const id = useId();
  const control = controlOf(input);
  const fallback =
    input.required || (input.default ?? undefined) === undefined ? "" : `Default: ${shown(input.default)}`;
  const common = { id, "aria-describedby": `${id}-notes`, "aria-invalid": problems.length > 0 };
  const typed = { ...common, "aria-required": input.required, placeholder: fallback };

  return (
    <div class={`field ${control}`}>
      <div>
        <label for={id}>{clipped(input.name, 200)}</label>{" "}
        <span class="muted">
          {control === "json" ? `${input.type}, as JSON` : input.type}
          {!input.required && ", optional"}
        </span>
      </div>
      {control === "choice" && (
        <select {...common} onChange={(event) => onChange(event.currentTarget.value)}>
          <option value="">{fallback || (input.required ? "Choose one" : "None")}</option>
          {choicesOf(input)?.map((choice, index) => (
            <option value={index}>{shown(choice)}</option>
          ))}
        </select>
      )}
      {control === "switch" && (
        <input
          {...common}
          type="checkbox"
          role="switch"
          checked={entry ? entry === "true" : input.default === true}
          onChange={(event) => onChange(String(event.currentTarget.checked))}
        />
      )}
      {control === "number" && (
        <input
          {...typed}
          type="number"
          step="any"
          onInput={({ currentTarget }) => onChange(currentTarget.validity.badInput ? null : currentTarget.value)}
        />
      )}
      {(control === "text" || control === "json") && (
        <textarea {...typed} rows={2} spellcheck={false} onInput={(event) => onChange(event.currentTarget.value)} />
      )}
      <div id={`${id}-notes`}>
        <p class="hint">{clipped(input.description)}</p>
        {problems.map((problem) => (
          <p class="field-error">{problem}</p>
        ))}
      </div>
    </div>
  );
}
