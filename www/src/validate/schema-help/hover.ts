// Describes the name or value under the pointer.
import type { EditorView, Tooltip } from "@codemirror/view";
import { placeAt } from "./place.js";
import { itemsOf, membersOf, schemaOf } from "./schemas.js";
import { unquoted } from "./tokens.js";

export function describe(view: EditorView, position: number): Tooltip | null {
  const place = placeAt(view.state.doc.toString(), position);
  const owner = place?.container && schemaOf(place.container);
  if (!owner || !place.word.text) return null;
  const { role, word, name = "" } = place;
  const schema = role === "item" ? itemsOf(owner) : membersOf(owner).get(role === "value" ? name : unquoted(word));
  if (!schema?.description) return null;
  const dom = Object.assign(document.createElement("div"), {
    className: "cm-description",
    textContent: schema.description,
  });
  return { pos: word.from, end: word.to, create: () => ({ dom }) };
}
