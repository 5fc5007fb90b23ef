// The CodeMirror editor. Tab is left to the browser, so that the keyboard can leave it.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { Problem } from "./check.js";
import { theme } from "./editor-theme.js";
import { schemaHelp } from "./schema-help.js";

export class Editor {
  #view: EditorView;

  constructor(host: HTMLElement, onChange: () => void) {
    // Only in a shadow root does CodeMirror style itself without a <style>, which the page's CSP forbids.
    const root = host.attachShadow({ mode: "open" });
    this.#view = new EditorView({
      root,
      parent: root,
      extensions: [
        [json(), theme, lineNumbers(), highlightSpecialChars(), EditorView.lineWrapping],
        [history(), indentOnInput(), bracketMatching(), closeBrackets()],
        schemaHelp,
        keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
        keymap.of([{ key: "F8", run: nextDiagnostic }]),
        placeholder("Paste a descriptor or an index, or drop a file here."),
        EditorView.contentAttributes.of({ "aria-label": "Document", tabindex: "0" }),
        // CodeMirror must ignore a dropped file, because ValidateView replaces the whole document with it.
        EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
        EditorView.updateListener.of((update) => update.docChanged && onChange()),
      ],
    });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Undo brings the old text back. */
  set text(insert: string) {
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert },
      selection: { anchor: 0 },
      annotations: isolateHistory.of("full"),
      scrollIntoView: true,
    });
  }

  underline(problems: Problem[]): void {
    const marks = problems.map((problem) => ({
      ...this.#rangeOf(problem),
      severity: problem.severity,
      message: `${problem.message} ${problem.hint ?? ""}`,
    }));
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
  }

  jumpTo(problem: Problem): void {
    const { from, to } = this.#rangeOf(problem);
    this.#view.focus();
    this.#view.dispatch({
      selection: { anchor: from, head: to },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
  }

  /** The text may have been shortened since it was checked. */
  #rangeOf({ location }: Problem): { from: number; to: number } {
    const { offset = 0, length = 0 } = location ?? {};
    const end = this.#view.state.doc.length;
    return { from: Math.min(offset, end), to: Math.min(offset + length, end) };
  }
}
