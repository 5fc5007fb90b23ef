// Changes only the white space of JSON, so that numbers, escapes and repeated members stay as they were written.

// The library's main file is in a form that cannot be bundled for Node.
import { format } from "jsonc-parser/lib/esm/main.js";

export function indentJson(json: string): string {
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
