// A skill's form, and beside it the latest call.
import { useEffect, useMemo, useReducer, useRef, useState } from "preact/hooks";
import { type SkillDescriptor, validateInputs } from "skill-sharing";
import { isDemo } from "../demo/address.js";
import { useSecrets } from "../secrets.js";
import { Destination, SecretFields } from "../ui/secret-fields.js";
import { Badges, clipped } from "../ui/text.js";
import { TrustCheck } from "../ui/trust.js";
import { AsCode } from "./as-code.js";
import { labelsFor, originOf } from "./auth.js";
import { Call } from "./call.js";
import { type Entry, inputsOf } from "./entries.js";
import { Field } from "./field.js";
import { Progress } from "./progress.js";

interface SkillFormProps {
  skill: SkillDescriptor;
  /** The descriptor's URL, if it has one. */
  url: string | undefined;
  onEdit: (text: string) => void;
}

/** Returns each input's error messages, keyed by the input's name. */
async function problemsOf(skill: SkillDescriptor, { inputs, problems }: ReturnType<typeof inputsOf>) {
  const all = new Map(problems);
  for (const { path, message, code, hint } of (await validateInputs(skill, inputs)).errors) {
    const name = (path.split("/")[1] ?? "").replaceAll("~1", "/").replaceAll("~0", "~");
    const text =
      code === "missing-input" ? "This is required." : hint?.startsWith("Did you") ? `${message} ${hint}` : message;
    if (!problems.has(name)) all.set(name, [...(all.get(name) ?? []), text]);
  }
  return all;
}

export function SkillForm({ skill, url, onEdit }: SkillFormProps) {
  const origin = originOf(skill);
  const labels = labelsFor(skill);
  const { secrets, change, sendTo } = useSecrets(origin);
  const [entries, setEntries] = useState<ReadonlyMap<string, Entry>>(new Map());
  const [problems, setProblems] = useState<ReadonlyMap<string, string[]>>(new Map());
  const [wasSubmitted, setSubmitted] = useState(false);
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const form = useRef<HTMLFormElement>(null);
  const latest = useRef<Call>(null);
  const typed = useMemo(() => inputsOf(skill.inputs, entries), [skill, entries]);
  const call = latest.current;
  const isRunning = () => Boolean(latest.current && !latest.current.end);

  useEffect(() => {
    let isCurrent = true;
    if (entries.size > 0) void problemsOf(skill, typed).then((found) => isCurrent && setProblems(found));
    return () => void (isCurrent = false);
  }, [typed]);
  useEffect(() => () => latest.current?.cancel(), []);

  async function submit(event: Event) {
    event.preventDefault();
    const found = await problemsOf(skill, typed);
    // A second click must not run the skill again.
    if (isRunning() || !form.current) return;
    setSubmitted(true);
    setProblems(found);
    if (skill.inputs.some(({ name }) => found.has(name))) {
      requestAnimationFrame(() => form.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus());
      return;
    }
    latest.current = new Call(sendTo(origin), redraw);
    void latest.current.start(skill, typed.inputs);
    redraw();
  }

  return (
    <div class="columns even">
      <form class="card stack" noValidate ref={form} onSubmit={submit}>
        <div>
          <h2>
            {clipped(skill.name, 200)} {isDemo(origin) && <span class="badge demo">Demo</span>}
          </h2>
          <div class="card-head">
            <Badges skill={skill} />
            <button type="button" class="small" onClick={() => onEdit(JSON.stringify(skill, null, 2))}>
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
            problems={((wasSubmitted || entries.has(input.name)) && problems.get(input.name)) || []}
            onChange={(entry) => setEntries((before) => new Map(before).set(input.name, entry))}
          />
        ))}
        {Object.keys(labels).length > 0 && (
          <div class="aside">
            <p class="hint">{clipped(skill.auth.custom?.instructions ?? skill.auth.description ?? "")}</p>
            <SecretFields labels={labels} origin={origin} secrets={secrets} onChange={change} />
            <Destination origin={origin} />
          </div>
        )}
        <div class="tools">
          <button class="primary" aria-disabled={isRunning()}>
            Call
          </button>
          <button type="button" aria-disabled={!isRunning()} onClick={() => call?.cancel()}>
            Cancel
          </button>
          <code class="muted">
            {skill.endpoint.method} {origin}
          </code>
        </div>
      </form>
      <div class="stack">
        {call && <Progress key={call} call={call} />}
        <AsCode skill={skill} url={url} inputs={typed.inputs} header={secrets.header} />
      </div>
    </div>
  );
}
