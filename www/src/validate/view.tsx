// Validate: the editor, its tools, and the report beside it.
import { useLayoutEffect, useRef } from "preact/hooks";
import { download } from "../download.js";
import { formatted } from "../format.js";
import { announce, copy } from "../ui/announcements.js";
import { ShareButton } from "../ui/share.js";
import type { Workspace } from "../workspace.js";
import { DocumentMenu } from "./document-menu.js";
import { Editor } from "./editor.js";
import { readFile } from "./files.js";
import { OpeningReport } from "./opening.js";
import { Report } from "./report.js";
import { useVerdict } from "./use-verdict.js";

export function ValidateView({ workspace }: { workspace: Workspace }) {
  const host = useRef<HTMLDivElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const editor = useRef<Editor>(null);
  const { text, draftId, drafts, opening } = workspace;
  const newestShown = useRef(0);
  const checking = useVerdict(text);
  const verdict = opening ? undefined : (checking.full?.value ?? checking.quick);

  useLayoutEffect(() => {
    if (!host.current) return;
    const isNew = editor.current && draftId > newestShown.current;
    newestShown.current = Math.max(drafts.latest, draftId);
    editor.current ??= new Editor(host.current, (typed) => workspace.edit(typed));
    if (isNew) editor.current.load(text);
    else editor.current.reset(text);
  }, [draftId]);
  useLayoutEffect(() => editor.current?.underline(text.trim() && verdict ? verdict.problems : []), [verdict, draftId]);

  function open(file: File | undefined) {
    if (file) workspace.openWhenRead(file.name, () => readFile(file));
  }

  function format() {
    const tidy = formatted(text);
    if (tidy === undefined) announce("Only JSON can be formatted. Fix the syntax first.");
    else editor.current?.replace(`${tidy}\n`);
  }

  function onDrag(event: DragEvent) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") open(event.dataTransfer.files[0]);
  }

  return (
    <div class="columns" onDragOver={onDrag} onDrop={onDrag}>
      <div class="workbench">
        <div class="toolbar">
          <DocumentMenu workspace={workspace} />
          <div class="tools">
            <button onClick={() => picker.current?.click()}>Open file</button>
            <button onClick={format}>Format</button>
            <button onClick={() => copy(text)}>Copy</button>
            <button onClick={() => download(text, `${verdict?.kind ?? "descriptor"}.json`)}>Download</button>
            <ShareButton shared={{ document: text }} keyring={workspace.keyring} />
          </div>
          <input
            type="file"
            hidden
            ref={picker}
            onChange={({ currentTarget }) => {
              open(currentTarget.files?.[0]);
              currentTarget.value = "";
            }}
          />
        </div>
        <div class="editor" ref={host} />
        <p class="hint">
          <button class="small" onClick={() => editor.current?.complete()}>
            Complete
          </button>{" "}
          Ctrl-Space completes names, values and whole objects.
        </p>
        {drafts.isLost(draftId) && (
          <p class="aside warning" role="status">
            The browser had no room to keep the document that was here.
          </p>
        )}
        {drafts.isRedacted(draftId) && (
          <p class="aside warning" role="status">
            This text holds one of your keys, so a reload would show [redacted] in the key's place.
          </p>
        )}
        {drafts.isRefused(draftId) && (
          <p class="aside warning" role="status">
            The browser has no room to keep this text, so a reload would lose it. Download it first.
          </p>
        )}
      </div>
      {opening ? (
        <OpeningReport opening={opening} workspace={workspace} />
      ) : (
        <Report checking={checking} editor={editor} onTry={(source) => workspace.tryOut(source)} />
      )}
    </div>
  );
}
