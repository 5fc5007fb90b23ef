// One input of a skill, with its errors.
import { useId } from "preact/hooks";
import type { Parameter } from "skill-sharing";
import { clipped } from "../ui/text.js";
import { choicesOf, controlOf } from "./entries.js";

interface FieldProps {
  input: Parameter;
  entry: string | undefined;
  problems: string[];
  onChange: (entry: string | undefined) => void;
}

const shown = (value: unknown) => clipped(typeof value === "string" && value ? value : JSON.stringify(value), 200);

export function Field({ input, entry = "", problems, onChange }: FieldProps) {
  const id = useId();
  const control = controlOf(input);
  const name = clipped(input.name, 200);
  const fallback =
    input.required || (input.default ?? undefined) === undefined ? "" : `Default: ${shown(input.default)}`;
  const common = { id, "aria-describedby": `${id}-notes`, "aria-invalid": problems.length > 0 };
  const typed = {
    ...common,
    "aria-required": input.required,
    placeholder: fallback,
    value: entry,
    spellcheck: false,
    onInput: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
  };

  function unset() {
    onChange(undefined);
    document.getElementById(id)?.focus();
  }

  return (
    <div class={`field ${control}`}>
      <div>
        <label for={id}>{name}</label>{" "}
        <span class="muted">
          {control === "json" ? `${input.type}, as JSON` : input.type}
          {!input.required && ", optional"}
        </span>
      </div>
      {control === "choice" && (
        <select {...common} value={entry} onChange={(event) => onChange(event.currentTarget.value)}>
          <option value="">{fallback || (input.required ? "Choose one" : "None")}</option>
          {choicesOf(input)?.map((choice) => (
            <option value={JSON.stringify(choice)}>{shown(choice)}</option>
          ))}
        </select>
      )}
      {control === "switch" && (
        <div class="tools">
          <input
            {...common}
            type="checkbox"
            role="switch"
            checked={entry ? entry === "true" : input.default === true}
            onChange={(event) => onChange(String(event.currentTarget.checked))}
          />
          {!input.required && !entry && <span class="muted">Not set{fallback && `. ${fallback}`}</span>}
          {!input.required && entry && (
            <button type="button" class="small" aria-label={`Unset ${name}`} onClick={unset}>
              Unset
            </button>
          )}
        </div>
      )}
      {/* A browser's own number field follows the mouse wheel, and drops the comma of 1,5 without a word. */}
      {control === "number" && <input {...typed} type="text" autocomplete="off" />}
      {(control === "text" || control === "json") && <textarea {...typed} rows={2} />}
      <div id={`${id}-notes`}>
        <p class="hint">{clipped(input.description)}</p>
        {problems.map((problem) => (
          <p class="field-error">{problem}</p>
        ))}
      </div>
    </div>
  );
}
