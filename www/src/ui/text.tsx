// Small ways to show text, most of it a stranger's.
import { useState } from "preact/hooks";
import type { Diagnostic, SkillIndexEntry } from "skill-sharing";
import { copy } from "./announcements.js";
import { hintOf } from "./diagnosis.js";

const PAGE_LENGTH = 20_000;

export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? singular : plural}`;
}

/** A browser takes seconds to lay out megabytes. */
export function clipped(text: string, most = 2000): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

/** Only an http(s) URL becomes a link. */
export function Link({ url }: { url: string }) {
  if (!/^https?:\/\//i.test(url)) return <>{clipped(url)}</>;
  return (
    <a href={url} target="_blank" rel="noopener noreferrer">
      {clipped(url)}
    </a>
  );
}

export function Badges({ skill }: { skill: Pick<SkillIndexEntry, "capability_type" | "access" | "version"> }) {
  return (
    <p class="badges">
      <span class="badge">{skill.capability_type}</span>
      <span class={`badge ${skill.access}`}>{skill.access}</span>
      {skill.version && <span class="badge plain">v{clipped(skill.version, 40)}</span>}
    </p>
  );
}

export function Explanation({ problem }: { problem: Diagnostic }) {
  const hint = hintOf(problem);
  return (
    <>
      <span class="message">{problem.message}</span>
      {hint && <span class="hint">{hint}</span>}
    </>
  );
}

export function Explanations({ problems }: { problems: readonly Diagnostic[] }) {
  return (
    <ul class="explanations">
      {problems.map((problem) => (
        <li>
          <Explanation problem={problem} />
        </li>
      ))}
    </ul>
  );
}

/** Where a page of a long text starts. That is at the start of a line if one is near, and never inside a character. */
function pageStart(text: string, offset: number): number {
  if (offset <= 0 || offset >= text.length) return offset;
  const lineEnd = text.slice(offset, offset + 200).indexOf("\n");
  if (lineEnd >= 0) return offset + lineEnd + 1;
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset + 1 : offset;
}

interface CodeProps {
  text: string;
  /** It follows "Copy" in the button's accessible label. */
  name: string;
  pageLength?: number;
}

/** A long text is shown a page at a time, and copied whole. */
export function Code({ text, name, pageLength = PAGE_LENGTH }: CodeProps) {
  const [wanted, setWanted] = useState(0);
  const pages = Math.ceil(text.length / pageLength);
  const page = Math.min(wanted, pages - 1);
  const shown =
    pages > 1 ? text.slice(pageStart(text, page * pageLength), pageStart(text, (page + 1) * pageLength)) : text;
  const turn = (label: string, to: number) => (
    <button type="button" class="small" aria-disabled={to === page} onClick={() => setWanted(to)}>
      {label}
    </button>
  );
  return (
    <div class="code">
      <button type="button" class="small" aria-label={`Copy ${name}`} onClick={() => copy(text)}>
        Copy
      </button>
      <pre key={page} tabIndex={0}>
        {shown}
      </pre>
      {pages > 1 && (
        <div class="tools pager">
          {turn("First", 0)}
          {turn("Previous", Math.max(page - 1, 0))}
          {turn("Next", Math.min(page + 1, pages - 1))}
          {turn("Last", pages - 1)}
          <span class="hint" aria-live="polite">
            Page {page + 1} of {pages.toLocaleString("en")}
          </span>
        </div>
      )}
    </div>
  );
}
