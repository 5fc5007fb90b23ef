// A skill's form, and beside it the latest call.
import { useRef } from "preact/hooks";
import type { SkillDescriptor } from "skill-sharing";
import { isDemo } from "../demo/address.js";
import { Destination, SecretFields } from "../ui/secret-fields.js";
import { Badges, clipped } from "../ui/text.js";
import { TrustCheck } from "../ui/trust.js";
import { Waiting } from "../ui/waiting.js";
import type { Workspace } from "../workspace.js";
import { AsCode } from "./as-code.js";
import { labelsFor, originOf } from "./auth.js";
import { Field } from "./field.js";
import { Progress } from "./progress.js";
import type { Trial } from "./trial.js";

interface SkillFormProps {
  skill: SkillDescriptor;
  trial: Trial;
  workspace: Workspace;
}

/** A fast skill has ended before the second click of a double click, or before a held key repeats. */
function ignoreRepeats(event: MouseEvent | KeyboardEvent): void {
  const isRepeat = "repeat" in event ? event.repeat && event.key === "Enter" : event.detail > 1;
  if (isRepeat && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
}

export function SkillForm({ skill, trial, workspace }: SkillFormProps) {
  const { keyring } = workspace;
  const { entries, check, wasSubmitted, isCallPending, isBusy, call } = trial;
  const origin = originOf(skill);
  const labels = labelsFor(skill);
  const takesCredentials = Object.keys(labels).length > 0;
  const checked = check?.value;
  const form = useRef<HTMLFormElement>(null);

  const focusFirstError = () => form.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  const submit = () => trial.submit(() => requestAnimationFrame(focusFirstError));

  return (
    <div class="columns even">
      <form
        class="card stack"
        noValidate
        ref={form}
        onKeyDown={ignoreRepeats}
        onSubmit={(event) => (event.preventDefault(), submit())}
      >
        <div>
          <h2>
            {clipped(skill.name, 200)} {isDemo(origin) && <span class="badge demo">Demo</span>}
          </h2>
          <div class="card-head">
            <Badges skill={skill} />
            <button type="button" class="small" onClick={() => workspace.open(JSON.stringify(skill, null, 2))}>
              Open in editor
            </button>
          </div>
          <p>{clipped(skill.description)}</p>
          <TrustCheck document={skill} />
        </div>
        {skill.inputs.map((input) => (
          <Field
            input={input}
            entry={entries.get(input.name)}
            problems={((wasSubmitted || entries.has(input.name)) && checked?.problems.get(input.name)) || []}
            onChange={(entry) => trial.change(input.name, entry)}
          />
        ))}
        {wasSubmitted && checked?.problems.get("")?.map((problem) => <p class="field-error">{problem}</p>)}
        {checked?.isPartial && <p class="aside warning">Some inputs could not be checked against their schemas.</p>}
        {takesCredentials && (
          <div class="aside">
            <p class="hint">{clipped(skill.auth.custom?.instructions ?? skill.auth.description ?? "")}</p>
            <SecretFields labels={labels} origin={origin} secrets={keyring.of(origin)} keyring={keyring} />
            <Destination origin={origin} />
          </div>
        )}
        {isCallPending && check?.isWaiting && <Waiting task={check} what="Checking the inputs" onCancel={false} />}
        <div class="tools">
          <button class="primary" aria-disabled={isBusy} onClick={ignoreRepeats}>
            Call
          </button>
          <button type="button" aria-disabled={!isBusy} onClick={() => trial.cancel()}>
            Cancel
          </button>
          <code class="muted">
            {skill.endpoint.method} {origin}
          </code>
        </div>
      </form>
      <div class="stack">
        {call && <Progress key={call} call={call} takesCredentials={takesCredentials} onRetry={submit} />}
        <AsCode skill={skill} url={trial.url} form={checked} keyring={keyring} />
      </div>
    </div>
  );
}
