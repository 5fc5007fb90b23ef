// Completion and hover text, from the package's published schemas.
import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { Prec } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { complete } from "./schema-help/complete.js";
import { describe } from "./schema-help/hover.js";
import { documentIndentUnit } from "./schema-help/insert.js";

export const schemaHelp = [
  autocompletion({
    override: [complete],
    icons: false,
    // A new member with a fixed set of values goes straight on to list them.
    activateOnCompletion: ({ type }) => type === "enum",
    // The theme puts the help inside the list's box, so CodeMirror must not place it.
    positionInfo: () => ({}),
  }),
  // With no list open, Tab goes to the next placeholder. With none of those, the browser moves the focus.
  Prec.highest(keymap.of([{ key: "Tab", run: acceptCompletion }])),
  // The list scrolls, and a region that scrolls must be able to take the focus.
  EditorView.updateListener.of(({ view }) => {
    view.dom.querySelector(".cm-tooltip-autocomplete > ul")?.setAttribute("tabindex", "0");
  }),
  documentIndentUnit,
  hoverTooltip(describe),
];
