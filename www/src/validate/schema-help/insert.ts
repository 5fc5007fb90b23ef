// Puts a template into the document, with the commas and the white space that it needs there.
import { type Completion, hasNextSnippetField, pickedCompletion, snippet } from "@codemirror/autocomplete";
import { indentUnit } from "@codemirror/language";
import type { ChangeSpec, EditorState, Transaction } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { Container, Place } from "./place.js";
import { isClosedString, isOneOf } from "./tokens.js";

/** One level of indentation is what the document's first indented line has. */
export const documentIndentUnit = indentUnit.compute(
  ["doc"],
  ({ doc }) => /^( +|\t)(?=\S)/m.exec(doc.sliceString(0, 1000))?.[0] ?? "  ",
);

const indentAt = ({ doc }: EditorState, position: number) => /^[ \t]*/.exec(doc.lineAt(position).text)?.[0] ?? "";

const startsOnOpeningLine = (state: EditorState, { opener, first }: Container) =>
  first !== undefined && first.from <= state.doc.lineAt(opener.from).to;

/** Whether the container is written on one line. An empty one has no style of its own yet, and follows its parent. */
function isInline(state: EditorState, container: Container | undefined): boolean {
  if (!container || !startsOnOpeningLine(state, container)) return false;
  return !isOneOf("}]", container.first) || isInline(state, container.parent);
}

/** What goes between the template and the tokens on each side of it. */
function gapsAround(state: EditorState, { role, word, previous, next, container }: Place) {
  let before = state.sliceDoc(previous?.to ?? 0, word.from);
  let after = state.sliceDoc(word.to, next?.from);
  if (!container) return { before: "", after: "" };
  const commaBefore = isOneOf("{[:,", previous) ? "" : ",";
  const commaAfter = !next || isOneOf("}]:,", next) ? "" : ",";

  if ((role === "member" || role === "item") && !isInline(state, container)) {
    const { opener, first } = container;
    const outer = indentAt(state, opener.from);
    const inner = first && !isOneOf("}]", first) ? indentAt(state, first.from) : outer + state.facet(indentUnit);
    before = (before.slice(0, before.lastIndexOf("\n") + 1) || "\n") + inner;
    if (isOneOf(",", next)) after = "";
    else if (!after.includes("\n")) after = `\n${commaAfter ? inner : outer}`;
  } else {
    if (!isOneOf("{[", previous)) before ||= " ";
    if (commaAfter) after ||= " ";
  }
  return { before: commaBefore + before, after: commaAfter + after };
}

/** Numbers the placeholders, as CodeMirror would link those with the same text, and adds a last stop at the end. */
function snippetOf(template: string, isOneLine: boolean) {
  let count = 0;
  const numbered = template.replaceAll("${n:", () => `\${${++count}:`);
  return snippet(`${isOneLine ? numbered.replace(/\n\t*/g, " ") : numbered}\${0}`);
}

/** Text that would not change is left alone, so that the placeholders beside it survive. */
const replacement = (state: EditorState, from: number, to: number, text: string): ChangeSpec =>
  state.sliceDoc(from, to) === text ? [] : { from, to, insert: text };

/** It is one transaction, so one step to undo. */
export function insert(view: EditorView, completion: Completion, place: Place, template: string): void {
  const { state } = view;
  const { word, previous, next, container } = place;
  const marks = { annotations: pickedCompletion.of(completion), userEvent: "input.complete", scrollIntoView: true };

  // A placeholder is lost if its quotes are replaced, and with it the walk through the remaining ones.
  const fillsPlaceholder = hasNextSnippetField(state) && place.role === "value" && isOneOf(",}", next);
  if (fillsPlaceholder && isClosedString(word) && /^"[\w.]*"$/.test(template)) {
    const changes = { from: word.from + 1, to: word.to - 1, insert: template.slice(1, -1) };
    return view.dispatch({ changes, selection: { anchor: changes.from + changes.insert.length }, ...marks });
  }

  // The gaps are written first, because a snippet takes its indentation from the line that it starts on.
  const { before, after } = gapsAround(state, place);
  const gaps = state.changes([
    replacement(state, previous?.to ?? 0, word.from, before),
    replacement(state, word.to, next?.from ?? state.doc.length, after),
  ]);
  const start = (previous?.to ?? 0) + before.length;
  const editor = {
    state: state.update({ changes: gaps, selection: { anchor: start + word.text.length } }).state,
    dispatch: ({ changes, newSelection, effects }: Transaction) =>
      view.dispatch({ changes: gaps.compose(changes), selection: newSelection, effects, ...marks }),
  };
  snippetOf(template, isInline(state, container))(editor, completion, start, start + word.text.length);
}
