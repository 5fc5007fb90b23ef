// A valid document, for people to read.
import type { ComponentChildren } from "preact";
import type { Parameter, SkillDescriptor, SkillIndex, SkillIndexEntry } from "skill-sharing";
import { Paged } from "../ui/paged.js";
import { Badges, Link, clipped, counted } from "../ui/text.js";
import { TrustCheck } from "../ui/trust.js";

function Fact({ name, children }: { name: string; children: ComponentChildren }) {
  if (!children) return null;
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

function describeAuth({ type, header = "X-API-Key", oauth2, custom }: SkillDescriptor["auth"]): string {
  const scopes = Object.keys(oauth2?.scopes ?? {}).join(", ");
  const words = {
    none: "None",
    api_key: `An API key, in ${header}`,
    oauth2: scopes ? `OAuth 2, with ${scopes}` : "OAuth 2",
    custom: custom?.instructions ?? "Custom",
  };
  return clipped(words[type]);
}

function Input({ input }: { input: Parameter }) {
  const fallback = input.default ?? undefined;
  const need = input.required
    ? "required"
    : fallback === undefined
      ? "optional"
      : `default ${JSON.stringify(fallback)}`;
  return (
    <>
      <code>{clipped(input.name)}</code>{" "}
      <span class="muted">
        {input.type}, {clipped(need, 100)}
      </span>
      <p class="hint">{clipped(input.description)}</p>
    </>
  );
}

export function DescriptorCard({ skill, onTry }: { skill: SkillDescriptor; onTry: () => void }) {
  const { provider, endpoint, output } = skill;
  return (
    <article class="card">
      <div class="card-head">
        <h3>{clipped(skill.name, 200)}</h3>
        <button class="primary" onClick={onTry}>
          Try this skill
        </button>
      </div>
      <Badges skill={skill} />
      <p>{clipped(skill.description)}</p>
      <TrustCheck document={skill} />
      <dl class="facts">
        <Fact name="Id">
          <code>{clipped(skill.id)}</code>
        </Fact>
        <Fact name="Provider">
          {clipped(provider.name)} {provider.url && <Link url={provider.url} />}
        </Fact>
        <Fact name="Contact">{clipped(provider.contact ?? "")}</Fact>
        <Fact name="Call">
          <code>{clipped(`${endpoint.method} ${endpoint.url}`)}</code>
        </Fact>
        <Fact name="Auth">{describeAuth(skill.auth)}</Fact>
        <Fact name="Output">{clipped([output.description, output.content_type].filter(Boolean).join(", as "))}</Fact>
        <Fact name="Tags">{clipped(skill.tags?.join(", ") ?? "")}</Fact>
        <Fact name="Docs">{skill.documentation_url && <Link url={skill.documentation_url} />}</Fact>
      </dl>
      <h4>{counted(skill.inputs.length, "input")}</h4>
      <Paged class="rows" items={skill.inputs}>
        {(input) => <Input input={input} />}
      </Paged>
    </article>
  );
}

export function IndexCard({ index, onTry }: { index: SkillIndex; onTry: (entry: SkillIndexEntry) => void }) {
  const { provider, skills } = index;
  return (
    <article class="card">
      <h3>{clipped(provider.name, 200)}</h3>
      <p class="muted">
        {counted(skills.length, "skill")} {provider.url && <Link url={provider.url} />}
      </p>
      <TrustCheck document={index} />
      <Paged class="rows" items={skills}>
        {(entry) => (
          <>
            <div class="card-head">
              <h4>{clipped(entry.name, 200)}</h4>
              <button class="small" aria-label={`Try ${clipped(entry.name, 200)}`} onClick={() => onTry(entry)}>
                Try
              </button>
            </div>
            <Badges skill={entry} />
            <p class="hint">{clipped(entry.description, 300)}</p>
          </>
        )}
      </Paged>
    </article>
  );
}
