// What a provider or a registry offers, with a filter and a search.
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { SkillEntry } from "skill-sharing";
import published from "skill-sharing/schema/1.0.0/schema.json";
import { demoIntroduction, isDemo } from "../demo/address.js";
import { withoutQuery } from "../redaction.js";
import { Paged } from "../ui/paged.js";
import { Badges, Explanations, Link, clipped, counted } from "../ui/text.js";
import { TrustLine, mayBeForged } from "../ui/trust.js";
import type { Found } from "./lookup.js";
import { useMatches } from "./matches.js";

interface ListingProps {
  found: Found;
  onTry: (entry: SkillEntry) => void;
  onEdit: (entry: SkillEntry) => void;
  /** Buttons for the whole listing. */
  children: ComponentChildren;
}

interface SkillCardProps extends Pick<ListingProps, "onTry" | "onEdit"> {
  entry: SkillEntry;
  isIndexForged: boolean;
}

/** A registry serves other providers' descriptors, so an embedded one is known by where its calls go. */
const hostOf = ({ descriptor, descriptor_url }: SkillEntry) => new URL(descriptor?.endpoint.url ?? descriptor_url).host;

function SkillCard({ entry, isIndexForged, onTry, onEdit }: SkillCardProps) {
  const name = clipped(entry.name, 200);
  return (
    <article class={`card ${isIndexForged || mayBeForged(entry.trust) ? "forged" : ""}`}>
      <h3>{name}</h3>
      <p class="host">{hostOf(entry)}</p>
      <Badges skill={entry} />
      <p class="grows">{clipped(entry.description, 300)}</p>
      {entry.trust && <TrustLine trust={entry.trust} />}
      {isIndexForged && <p class="field-error">From an index that may be forged</p>}
      <code class="muted">{clipped(entry.id, 200)}</code>
      <div class="tools">
        <button class="accented" aria-label={`Try ${name}`} onClick={() => onTry(entry)}>
          Try
        </button>
        <button aria-label={`Open in editor: ${name}`} onClick={() => onEdit(entry)}>
          Open in editor
        </button>
      </div>
    </article>
  );
}

export function Listing({ found, children, ...actions }: ListingProps) {
  const { skills, rejected, warnings, provider, source, url, trust } = found.discovery;
  const [type, setType] = useState("");
  const [query, setQuery] = useState("");
  const matches = useMatches(skills, query);
  const shown = useMemo(() => matches.filter((entry) => !type || entry.capability_type === type), [matches, type]);
  const total = counted(skills.length, "skill");

  return (
    <section class="stack">
      <div class="card-head">
        <div>
          <h2>
            {clipped(provider?.name ?? "Registry", 200)} {isDemo(url) && <span class="badge demo">Demo</span>}
          </h2>
          <p class="hint">
            {demoIntroduction(url) ?? (
              <>
                From the {source} at <Link url={withoutQuery(url)} />
              </>
            )}
          </p>
        </div>
        <div class="tools">{children}</div>
      </div>
      {trust && source === "index" && <TrustLine trust={trust} />}
      {found.mayHaveMore && (
        <p class="aside warning">
          There may be more skills than these. A page can follow a registry's further pages only if they are on its own
          origin, and it sends <code>Access-Control-Expose-Headers: Link</code>.
        </p>
      )}
      {rejected.length > 0 && (
        <details class="aside error" open={rejected.length <= 3}>
          <summary>{counted(rejected.length, "entry was", "entries were")} rejected</summary>
          <Paged class="rows" items={rejected}>
            {({ id, errors }) => (
              <>
                <code>{clipped(id ?? "(no id)", 200)}</code>
                <Explanations problems={errors} />
              </>
            )}
          </Paged>
        </details>
      )}
      {warnings.length > 0 && (
        <details class="aside warning">
          <summary>{counted(warnings.length, "warning")}</summary>
          <Explanations problems={warnings} />
        </details>
      )}
      <div class="filters">
        <input
          type="search"
          aria-label="Search skills"
          placeholder="Search skills"
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        <select aria-label="Type" value={type} onChange={(event) => setType(event.currentTarget.value)}>
          <option value="">All types</option>
          {published.$defs.CapabilityType.enum.map((name) => (
            <option>{name}</option>
          ))}
        </select>
        <p class="muted" aria-live="polite">
          {shown.length === skills.length ? total : `${shown.length.toLocaleString("en")} of ${total}`}
        </p>
      </div>
      <Paged class="cards" items={shown}>
        {(entry) => <SkillCard entry={entry} isIndexForged={source === "index" && mayBeForged(trust)} {...actions} />}
      </Paged>
    </section>
  );
}
