// Indents a document for people to read, without changing any of its values.
import { validateDescriptor } from "skill-sharing";
import { indentJson } from "../../src/js/cli/indent-json.js";

/** Returns `undefined` for text that is not JSON within the library's limits. */
export function formatted(text: string): string | undefined {
  return validateDescriptor(text).edition ? indentJson(text.trim()) : undefined;
}

/** Servers send JSON on one line, where nobody can read it. */
export function readable(text: string): string {
  return text.trim().includes("\n") ? text : (formatted(text) ?? text);
}
