// Keeps the indexes of the lists that were searched last, because an agent asks many questions of one discovery.
//
// An index is recognised by its text and not by its array, so a list that has changed never gets a stale answer, and a
// copy of a list needs no new index. Only a few are kept, as not every runtime can free wasm memory by itself.
import type { SkillIndex } from "../wasm/search.js";
import type { Ranker } from "./ranker-slot.js";

export type SkillText = [id: string, name: string, description: string, tags: string];

const KEPT_INDEXES = 4;
/** In UTF-16 units. The ranker reads fewer characters than this of a text, so the rest need not be copied into wasm. */
const COPIED_LENGTH = 4000;

/** The one that was used last comes first. */
const recent: { texts: SkillText[]; index: SkillIndex }[] = [];

export const clip = (text: string): string => text.slice(0, COPIED_LENGTH);

function areEqual(texts: SkillText[], others: SkillText[]): boolean {
  return (
    texts.length === others.length &&
    texts.every((text, position) => text.every((field, number) => field === others[position]?.[number]))
  );
}

/** The index may be freed by the next call, so use it at once. */
export function indexOf(texts: SkillText[], { SkillIndex }: Ranker): SkillIndex {
  const position = recent.findIndex((kept) => areEqual(kept.texts, texts));
  let [kept] = position < 0 ? [] : recent.splice(position, 1);
  if (!kept) {
    if (recent.length === KEPT_INDEXES) recent.pop()?.index.free();
    kept = { texts, index: new SkillIndex() };
    for (const [id, name, description, tags] of texts) {
      kept.index.add(clip(id), clip(name), clip(description), clip(tags));
    }
  }
  recent.unshift(kept);
  return kept.index;
}
