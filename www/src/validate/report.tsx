// What the check found: a verdict, each problem, and a card if the document is valid.
import { useContext, useMemo } from "preact/hooks";
import type { SkillIndexEntry } from "skill-sharing";
import { MissingEngine } from "../missing-engine.js";
import type { SelectedSkill } from "../try/view.js";
import { Explanation, clipped, counted } from "../ui/text.js";
import { DescriptorCard, IndexCard } from "./cards.js";
import type { Problem, Verdict } from "./check.js";

interface ReportProps {
  verdict: Verdict;
  onJump: (problem: Problem) => void;
  onTry: (choice: SelectedSkill) => void;
}

function headline({ kind, isValid, isTruncated, problems, awaitsEngine }: Verdict): string {
  if (awaitsEngine) return "This descriptor is not fully checked yet";
  if (!kind) return "This cannot be read as JSON";
  const errors = problems.filter(({ severity }) => severity === "error").length;
  const warnings = problems.length - errors;
  const counts = [errors > 0 && counted(errors, "error"), warnings > 0 && counted(warnings, "warning")].filter(Boolean);
  const found = `${counts.join(" and ")}${isTruncated ? ", and more" : ""}`;
  if (!isValid) return `This ${kind} has ${found}`;
  return found ? `Valid ${kind}, with ${found}` : `Valid ${kind}`;
}

/** Drops unknown members, because one named `descriptor` would be taken for a descriptor that discovery fetched. */
function knownMembers({ id, name, capability_type, description, descriptor_url, access, version }: SkillIndexEntry) {
  return { id, name, capability_type, description, descriptor_url, access, version };
}

export function Report({ verdict, onJump, onTry }: ReportProps) {
  const { text, kind, isValid, problems, awaitsEngine } = verdict;
  const missingEngine = useContext(MissingEngine);
  const parsed = useMemo(() => isValid && JSON.parse(text.trim()), [text, isValid]);
  const isEmpty = !text.trim();
  return (
    <section class="report">
      <div aria-live="polite">
        <h2 class={`verdict ${isEmpty || awaitsEngine ? "" : isValid ? "good" : "bad"}`}>
          {isEmpty ? "Nothing to check yet" : headline(verdict)}
        </h2>
        {awaitsEngine && <p class="muted">{missingEngine}</p>}
      </div>
      {!isEmpty && problems.length > 0 && (
        <ul class="problems" aria-label="Problems">
          {problems.map((problem) => (
            <li>
              <button class={`problem ${problem.severity}`} onClick={() => onJump(problem)}>
                <span class="where">
                  <strong>{problem.severity}</strong> <code>{clipped(problem.path, 200)}</code>{" "}
                  {problem.location && <span class="line">line {problem.location.line}</span>}
                </span>
                <Explanation problem={problem} />
              </button>
            </li>
          ))}
        </ul>
      )}
      {parsed && kind === "descriptor" && <DescriptorCard skill={parsed} onTry={() => onTry({ descriptor: parsed })} />}
      {parsed && kind === "index" && (
        <IndexCard index={parsed} onTry={(entry) => onTry({ entry: knownMembers(entry) })} />
      )}
    </section>
  );
}
