// Where the ranker's wasm module is found. It is loaded by the first search, so other users of the entry never load it.
import type { SkillIndex } from "../wasm/search.js";

export interface Ranker {
  SkillIndex: typeof SkillIndex;
}

let ranker: Ranker | undefined;
let importRanker: (() => Promise<Ranker>) | undefined;

export function whenRankerIsNeeded(load: () => Promise<Ranker>): void {
  importRanker = load;
}

export async function loadRanker(): Promise<Ranker> {
  // Each call makes its own import: on Workers, a shared promise dies with the request that made it.
  ranker ??= await importRanker?.();
  if (!ranker) throw new Error("findSkills could not load its ranker, because its loader was left out of the bundle.");
  return ranker;
}
