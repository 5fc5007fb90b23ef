// The skills that match what is typed in the search box, best first.
import { useEffect, useMemo, useState } from "preact/hooks";
import type { SkillEntry } from "skill-sharing";
import { findSkills } from "skill-sharing/tools";

const folded = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

/**
 * The ranker's matches come first. After them come any other skills that contain all that was typed, because half a
 * word may not be a term yet. Those are also what is shown if the ranker cannot be downloaded.
 */
export function useMatches(skills: SkillEntry[], query: string): SkillEntry[] {
  const [found, setFound] = useState({ skills, matches: skills });
  const texts = useMemo(
    () => skills.map(({ name, id, description }) => folded(`${name} ${id} ${description}`)),
    [skills],
  );

  useEffect(() => {
    let isCurrent = true;
    const words = folded(query).split(/\s+/);
    const containing = skills.filter((_, index) => words.every((word) => texts[index]?.includes(word)));
    const show = (ranked: SkillEntry[]) =>
      isCurrent && setFound({ skills, matches: [...new Set([...ranked, ...containing])] });
    if (query.trim()) findSkills(skills, query, { limit: Infinity }).then(show, () => show([]));
    else show([]);
    return () => {
      isCurrent = false;
    };
  }, [skills, texts, query]);

  // The last matches stay until the next are ready, so that the list does not flicker.
  return query.trim() && found.skills === skills ? found.matches : skills;
}
