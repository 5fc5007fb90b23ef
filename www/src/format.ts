// Changes only the white space of JSON, so that numbers, escapes and repeated members stay as they were written.
import { format } from "jsonc-parser";
import { validateDescriptor } from "skill-sharing";

/** Returns `undefined` for text that is not JSON within the library's limits. */
export function formatted(text: string): string | undefined {
  if (!validateDescriptor(text).edition) return undefined;
  const json = text.trim();
  const edits = format(json, undefined, { tabSize: 2, insertSpaces: true, eol: "\n" });
  // The library's own applyEdits copies the whole text for each edit.
  const pieces = [];
  let copied = 0;
  for (const { offset, length, content } of edits) {
    pieces.push(json.slice(copied, offset), content);
    copied = offset + length;
  }
  return pieces.join("") + json.slice(copied);
}

/** Servers send JSON on one line, where nobody can read it. */
export function readable(text: string): string {
  return text.trim().includes("\n") ? text : (formatted(text) ?? text);
}
