// The page's entries in the browser's history. `docs/playground.md` describes the addresses.

export const VIEWS = { validate: "Validate", discover: "Discover", try: "Try a skill" };

export type View = keyof typeof VIEWS;

/**
 * What one entry holds. A browser saves it to disk, so it has no secrets. Each `id` finds an object in memory, and the
 * rest is enough to make that object again after a reload.
 */
export interface Place {
  view: View;
  draft: number;
  /** `isWhole` is false if a query was left out of `target`. */
  listing?: { id: number; target: string; isWhole: boolean } | undefined;
  skill?: { id: number; url?: string; draft?: number } | undefined;
}

const FORMAT = 1;

export function writePlace(place: Place, how: "push" | "replace"): void {
  const { view, listing } = place;
  const target = view === "discover" && listing?.target;
  const url = `#${new URLSearchParams({ view, ...(target && { target }) })}`;
  history[how === "push" ? "pushState" : "replaceState"]({ format: FORMAT, place }, "", url);
  document.title = `${VIEWS[view]} · Skill Sharing playground`;
}

/** Returns `undefined` for an entry that the page did not write, such as a link that was followed. */
export function readPlace(): Place | undefined {
  return history.state?.format === FORMAT ? history.state.place : undefined;
}
