// Tells whether a built file must be built again.
import { statSync } from "node:fs";

/**
 * Returns whether `file` exists, and was written after all of its sources.
 * @param {string} file
 * @param {string[]} sources
 */
export function isFresh(file, sources) {
  const writtenAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return sources.every((source) => statSync(source).mtimeMs < writtenAt);
}
