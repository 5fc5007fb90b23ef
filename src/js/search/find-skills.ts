// Ranks a list of skills by how well they match a query.
import { aString, anObjectOf, rule } from "../rules.js";
import { loadRanker } from "./ranker-slot.js";
import { type SkillText, clip, indexOf } from "./recent-indexes.js";

/** What is read of an entry or a descriptor. */
export interface SearchableSkill {
  id: string;
  name?: string | undefined;
  description?: string | undefined;
  tags?: readonly string[] | undefined;
  descriptor?: { tags?: readonly string[] | undefined } | undefined;
}

export interface FindOptions {
  /** The most skills to return. It is 10 by default, and `Infinity` gives every match. */
  limit?: number | undefined;
}

const DEFAULT_LIMIT = 10;

const optionsRule = anObjectOf({
  limit: rule(
    "a whole number, at least 1",
    (value) => value === Infinity || (Number.isInteger(value) && (value as number) >= 1),
  ),
});

const textOrEmpty = (value: unknown) => (typeof value === "string" ? value : "");

function textOf(skill: SearchableSkill, position: number): SkillText {
  if (typeof skill?.id !== "string") {
    throw new TypeError(`The skill at position ${position} must be an entry or a descriptor, with an id.`);
  }
  const tags = skill.descriptor?.tags ?? skill.tags;
  return [skill.id, textOrEmpty(skill.name), textOrEmpty(skill.description), Array.isArray(tags) ? tags.join(" ") : ""];
}

/** Returns the skills that best match a query in ordinary words, best first. Those that match no word are left out. */
export async function findSkills<Skill extends SearchableSkill>(
  discovery: { readonly skills: readonly Skill[] } | readonly Skill[],
  query: string,
  options: FindOptions = {},
): Promise<Skill[]> {
  const given: unknown = Array.isArray(discovery) ? discovery : (discovery as { skills?: unknown } | null)?.skills;
  if (!Array.isArray(given)) {
    throw new TypeError(
      "findSkills needs what await discover() returns, or an array of entries. " +
        "To search a registry, use discover({ registry }, { search }).",
    );
  }
  aString(query, "query");
  optionsRule(options, "options");
  // The caller may change the array while the ranker loads.
  const skills: Skill[] = [...given];
  const texts = skills.map(textOf);
  const limit = Math.min(options.limit ?? DEFAULT_LIMIT, skills.length);

  const positions = indexOf(texts, await loadRanker()).search(clip(query), limit);
  return Array.from(positions, (position) => skills[position] as Skill);
}
