// Small ways to show text, most of it a stranger's.
import type { Diagnostic, SkillIndexEntry } from "skill-sharing";
import { copy } from "./announcements.js";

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
      <span class="badge plain">v{clipped(skill.version, 40)}</span>
    </p>
  );
}

export function Explanation({ problem }: { problem: Diagnostic }) {
  return (
    <>
      <span class="message">{problem.message}</span>
      {problem.hint && <span class="hint">{problem.hint}</span>}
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

/** `name` follows "Copy" in the button's accessible label. */
export function Code({ text, name }: { text: string; name: string }) {
  return (
    <div class="code">
      <button type="button" class="small" aria-label={`Copy ${name}`} onClick={() => copy(text)}>
        Copy
      </button>
      <pre tabIndex={0}>{clipped(text, 100_000)}</pre>
    </div>
  );
}
