// The CodeMirror editor. Tab leaves it, unless there is a completion to accept or a placeholder to go to.
import { closeBrackets, closeBracketsKeymap, startCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, type ChangeSpec, EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { hintOf } from "../ui/diagnosis.js";
import type { Problem } from "./check.js";
import { theme } from "./editor-theme.js";
import { schemaHelp } from "./schema-help.js";

/** Marks the change that puts another document into the editor, which is not an edit. */
const loading = Annotation.define<boolean>();

export class Editor {
  #view: EditorView;
  #extensions: Extension;

  constructor(host: HTMLElement, onEdit: (text: string) => void) {
    // Only in a shadow root does CodeMirror style itself without a <style>, which the page's CSP forbids.
    const root = host.attachShadow({ mode: "open" });
    this.#extensions = [
      [json(), theme, lineNumbers(), highlightSpecialChars(), EditorView.lineWrapping],
      [history(), indentOnInput(), bracketMatching(), closeBrackets()],
      schemaHelp,
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      keymap.of([{ key: "F8", run: nextDiagnostic }]),
      placeholder("Paste a descriptor or an index, or drop a file here."),
      EditorView.contentAttributes.of({ "aria-label": "Document", tabindex: "0" }),
      // CodeMirror must ignore a dropped file, because ValidateView replaces the whole document with it.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((one) => one.annotation(loading))) onEdit(state.doc.toString());
      }),
    ];
    this.#view = new EditorView({ root, parent: root, extensions: this.#extensions });
  }

  /** For a new document. Undo brings the earlier one back. */
  load(text: string): void {
    this.#replace(text, [loading.of(true)]);
  }

  /** For a document that the visitor returns to. Undo must not write another document over it. */
  reset(text: string): void {
    this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
  }

  replace(text: string): void {
    this.#replace(text, []);
  }

  /** Makes changes that are one step to undo. The focus moves here, as the button that asked for them may go. */
  mend(changesTo: (document: Text) => ChangeSpec): void {
    this.#view.dispatch({ changes: changesTo(this.#view.state.doc), annotations: isolateHistory.of("full") });
    this.#view.focus();
  }

  complete(): void {
    this.#view.focus();
    startCompletion(this.#view);
  }

  #replace(insert: string, annotations: Annotation<boolean>[]): void {
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert },
      selection: { anchor: 0 },
      annotations: [isolateHistory.of("full"), ...annotations],
      scrollIntoView: true,
    });
  }

  underline(problems: Problem[]): void {
    const marks = problems.map((problem) => ({
      ...this.#rangeOf(problem),
      severity: problem.severity,
      message: `${problem.message} ${hintOf(problem) ?? ""}`,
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
