// The edits that mend a document's problems, where the library is certain of them.
import { ChangeSet, type Text } from "@codemirror/state";
import type { Fix } from "skill-sharing";
import { type Problem, check } from "./check.js";

/** A syntax error hides all later problems, so each one takes a round. This bounds the work on a large document. */
const MOST_CHECKED_CHARACTERS = 50_000_000;

/** Two problems may share a fix, as a missing member and its misspelling do. */
export function distinctFixes(problems: readonly Problem[]): Fix[] {
  const fixes = problems.flatMap(({ fix }) => fix ?? []).toSorted((one, other) => one.offset - other.offset);
  const distinct: Fix[] = [];
  for (const fix of fixes) {
    const last = distinct.at(-1);
    if (!last || (fix.offset > last.offset && fix.offset >= last.offset + last.length)) distinct.push(fix);
  }
  return distinct;
}

export function changesFor(fixes: readonly Fix[], document: Text): ChangeSet {
  const changes = fixes.map(({ offset, length, text }) => ({ from: offset, to: offset + length, insert: text }));
  return ChangeSet.of(changes, document.length);
}

/** Also mends the problems that come to light as others are mended. */
export function changesForAll(document: Text): ChangeSet {
  let all = ChangeSet.empty(document.length);
  for (let checked = 0, current = document; checked < MOST_CHECKED_CHARACTERS; checked += current.length) {
    const round = changesFor(distinctFixes(check(current.toString()).problems), current);
    if (round.empty) break;
    all = all.compose(round);
    current = round.apply(current);
  }
  return all;
}
