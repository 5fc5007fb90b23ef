// The editor's looks, in the colours of `styles/base.css`, which follow the light or dark theme.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView, tooltips } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const underline = (colour: string) => ({
  backgroundImage: "none",
  textDecoration: `underline wavy ${colour}`,
  textUnderlineOffset: "4px",
});

/** Tooltips keep clear of the window's sides. */
function tooltipSpace() {
  const { clientWidth, clientHeight } = document.documentElement;
  return { top: 0, bottom: clientHeight, left: 8, right: clientWidth - 8 };
}

export const theme = [
  tooltips({ tooltipSpace }),
  EditorView.theme({
    "&": { height: "100%", fontSize: "13.5px" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
    ".cm-content": { padding: "10px 0", caretColor: "var(--text)" },
    ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none", paddingLeft: "8px" },
    ".cm-placeholder": { color: "var(--muted)" },
    ".cm-specialChar": { color: "var(--error)" },
    "&.cm-focused .cm-matchingBracket": { background: "var(--line)" },
    ".cm-lintRange-error": underline("var(--error)"),
    ".cm-lintRange-warning": underline("var(--warning)"),
    ".cm-tooltip, .cm-panels": { background: "var(--surface)", color: "var(--text)" },
    ".cm-tooltip": { border: "1px solid var(--line)", borderRadius: "8px", boxShadow: "var(--shadow)" },
    ".cm-tooltip-hover": { maxWidth: "min(28rem, 85vw)", overflow: "hidden" },
    ".cm-description, .cm-diagnostic": { padding: "6px 10px" },
    // The list and its help share one box, so the help covers nothing and CodeMirror keeps both on the screen.
    ".cm-tooltip.cm-tooltip-autocomplete": {
      display: "flex",
      flexDirection: "column",
      width: "min(24rem, 100vw - 32px)",
      overflow: "hidden",
    },
    // The list is the part next to the cursor, so it stays still when the help changes height.
    ".cm-tooltip.cm-tooltip-autocomplete.cm-tooltip-above": { flexDirection: "column-reverse" },
    ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)", height: "auto", maxHeight: "12.5em" },
    ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "5px 10px" },
    ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent)", color: "var(--on-accent)" },
    ".cm-tooltip.cm-completionInfo": {
      position: "static",
      width: "auto",
      maxWidth: "none",
      padding: "6px 10px",
      background: "var(--sunken)",
      border: "none",
      borderRadius: "0",
      boxShadow: "none",
    },
    ".cm-content .cm-snippetField": { background: "var(--accent-soft)" },
    ".cm-button, .cm-textfield": { background: "var(--page)", color: "var(--text)", borderRadius: "4px" },
    ".cm-panel.cm-search [name=close]": { color: "var(--text)" },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: "var(--text)" },
      { tag: tags.string, color: "var(--accent)" },
      { tag: [tags.number, tags.bool, tags.null], color: "var(--violet)" },
      { tag: tags.punctuation, color: "var(--muted)" },
    ]),
  ),
];
