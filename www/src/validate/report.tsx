// What the check found: a verdict, each problem, and a card if the document is valid.
import type { RefObject } from "preact";
import { useContext, useMemo } from "preact/hooks";
import type { SkillIndexEntry } from "skill-sharing";
import { MissingEngine } from "../missing-engine.js";
import type { SkillSource } from "../try/trial.js";
import { Explanation, clipped, counted } from "../ui/text.js";
import { Waiting } from "../ui/waiting.js";
import { DescriptorCard, IndexCard } from "./cards.js";
import type { Problem, Verdict } from "./check.js";
import type { Editor } from "./editor.js";
import { changesFor, changesForAll, distinctFixes } from "./fixes.js";
import type { Checking } from "./use-verdict.js";

interface ReportProps {
  checking: Checking;
  editor: RefObject<Editor | null>;
  onTry: (source: SkillSource) => void;
}

function describe({ kind, isValid, isTruncated, problems }: Verdict): string {
  if (!kind) return "This cannot be read as JSON";
  const errors = problems.filter(({ severity }) => severity === "error").length;
  const warnings = problems.length - errors;
  const counts = [errors > 0 && counted(errors, "error"), warnings > 0 && counted(warnings, "warning")].filter(Boolean);
  const found = `${counts.join(" and ")}${isTruncated ? ", and more" : ""}`;
  if (!isValid) return `This ${kind} has ${found}`;
  return found ? `Valid ${kind}, with ${found}` : `Valid ${kind}`;
}

/** `known` is the verdict if there is one. An error needs no engine to be certain, but "valid" does. */
function headlineOf({ quick, full }: Checking, missingEngine: string | undefined) {
  const known = quick && !quick.isValid ? quick : full?.value;
  if (quick && !quick.text.trim()) return { headline: "Nothing to check yet" };
  if (known) return { headline: describe(known), mood: known.isValid ? "good" : "bad" };
  if (full && !full.isWaiting) return { headline: "This descriptor could not be checked", isUnchecked: true };
  if (full && missingEngine) return { headline: "This descriptor is not fully checked yet", note: missingEngine };
  return { headline: "Checking…", waitsFor: full };
}

/** Drops unknown members, because one named `descriptor` would be taken for a descriptor that discovery fetched. */
function knownMembers({ id, name, capability_type, description, descriptor_url, access, version }: SkillIndexEntry) {
  return { id, name, capability_type, description, descriptor_url, access, version };
}

function ProblemRow({ problem, editor }: { problem: Problem; editor: ReportProps["editor"] }) {
  const { severity, path, location, fix } = problem;
  return (
    <li class={fix && "has-fix"}>
      <button class={`problem ${severity}`} onClick={() => editor.current?.jumpTo(problem)}>
        <span class="where">
          <strong>{severity}</strong> <code>{clipped(path, 200)}</code>{" "}
          {location && <span class="line">line {location.line}</span>}
        </span>
        <Explanation problem={problem} />
      </button>
      {fix && (
        <button class="small accented" onClick={() => editor.current?.mend((document) => changesFor([fix], document))}>
          Apply fix
        </button>
      )}
    </li>
  );
}

export function Report({ checking, editor, onTry }: ReportProps) {
  const { quick, full, retry } = checking;
  const { text = "", kind, isValid, problems = [] } = full?.value ?? quick ?? {};
  const { headline, mood = "", note, waitsFor, isUnchecked } = headlineOf(checking, useContext(MissingEngine));
  const parsed = useMemo(() => isValid && JSON.parse(text.trim()), [text, isValid]);
  return (
    <section class="report">
      <div class="card-head one-line">
        <div aria-live="polite">
          <h2 class={`verdict ${mood}`}>{headline}</h2>
          {note && <p class="muted">{note}</p>}
        </div>
        {distinctFixes(problems).length > 0 && (
          <button class="small primary" onClick={() => editor.current?.mend(changesForAll)}>
            Fix all
          </button>
        )}
      </div>
      {waitsFor && <Waiting task={waitsFor} what="Downloading the schema engine" />}
      {isUnchecked && (
        <div class="aside warning stack">
          <p>Its embedded schemas need the schema engine, which has not been downloaded. The rest has no errors.</p>
          <button onClick={retry}>Try again</button>
        </div>
      )}
      {text.trim() && problems.length > 0 && (
        <ul class="problems" aria-label="Problems">
          {problems.map((problem) => (
            <ProblemRow problem={problem} editor={editor} />
          ))}
        </ul>
      )}
      {parsed && kind === "descriptor" && <DescriptorCard skill={parsed} onTry={() => onTry({ text })} />}
      {parsed && kind === "index" && (
        <IndexCard index={parsed} onTry={(entry) => onTry({ url: entry.descriptor_url, entry: knownMembers(entry) })} />
      )}
    </section>
  );
}
