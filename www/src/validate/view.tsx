// Validate: the editor, its tools, and the report beside it.
import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { formatted } from "../format.js";
import { MissingEngine } from "../missing-engine.js";
import { shareLink } from "../share.js";
import type { SelectedSkill } from "../try/view.js";
import { announce, copy } from "../ui/announcements.js";
import { type Verdict, check, checkEmbeddedSchemas } from "./check.js";
import { Editor } from "./editor.js";
import { download, readFile } from "./files.js";
import { Report } from "./report.js";
import { SAMPLES } from "./samples.js";

/** An object, so that loading the same text again is a change. */
export interface Loaded {
  text: string;
}

interface ValidateViewProps {
  loaded: Loaded;
  onLoad: (loaded: Loaded) => void;
  onTry: (choice: SelectedSkill) => void;
}

const TYPING_PAUSE_MS = 150;
/** After this, what is known is shown while the engine loads. */
const PARTIAL_VERDICT_DELAY_MS = 100;

export function ValidateView({ loaded, onLoad, onTry }: ValidateViewProps) {
  const host = useRef<HTMLDivElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const editor = useRef<Editor>(null);
  const shown = useRef<Loaded>(null);
  const [edits, setEdits] = useState(0);
  const [verdict, setVerdict] = useState<Verdict>();
  const missingEngine = useContext(MissingEngine);
  const text = () => editor.current?.text ?? "";

  useLayoutEffect(() => {
    if (!host.current) return;
    editor.current ??= new Editor(host.current, () => setEdits((count) => count + 1));
    editor.current.text = loaded.text;
    shown.current = loaded;
  }, [loaded]);

  useEffect(() => {
    let timer: number;
    let isCurrent = true;
    function show(found: Verdict) {
      if (!isCurrent || found.text !== text()) return;
      clearTimeout(timer);
      setVerdict(found);
      editor.current?.underline(found.text.trim() ? found.problems : []);
    }
    function checkNow() {
      const found = check(text());
      timer = setTimeout(show, PARTIAL_VERDICT_DELAY_MS, { ...found, awaitsEngine: missingEngine !== undefined });
      void checkEmbeddedSchemas(found).then(show);
    }
    timer = setTimeout(checkNow, verdict ? TYPING_PAUSE_MS : 0);
    return () => void ((isCurrent = false), clearTimeout(timer));
  }, [edits]);

  // The editor takes a loaded text only after this render.
  const current = shown.current === loaded ? text() : loaded.text;

  async function open(file: File | undefined) {
    const read = file && (await readFile(file));
    if (read !== undefined) onLoad({ text: read });
  }

  function format() {
    const tidy = formatted(text());
    if (tidy === undefined) announce("Only JSON can be formatted. Fix the syntax first.");
    else onLoad({ text: `${tidy}\n` });
  }

  function onDrag(event: DragEvent) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") void open(event.dataTransfer.files[0]);
  }

  return (
    <div class="columns" onDragOver={onDrag} onDrop={onDrag}>
      <div class="workbench">
        <div class="toolbar">
          <select
            aria-label="Samples"
            value={SAMPLES.findIndex((sample) => sample.text === current)}
            onChange={(event) => onLoad({ text: SAMPLES[Number(event.currentTarget.value)]?.text ?? "" })}
          >
            <option value={-1} disabled>
              Samples
            </option>
            {SAMPLES.map(({ name }, index) => (
              <option value={index}>{name}</option>
            ))}
          </select>
          <div class="tools">
            <button onClick={() => picker.current?.click()}>Open file</button>
            <button onClick={format}>Format</button>
            <button onClick={() => copy(text())}>Copy</button>
            <button onClick={() => download(text(), `${verdict?.kind ?? "descriptor"}.json`)}>Download</button>
            <button onClick={() => shareLink({ document: text() })}>Share</button>
          </div>
          <input
            type="file"
            hidden
            ref={picker}
            onChange={({ currentTarget }) => {
              void open(currentTarget.files?.[0]);
              currentTarget.value = "";
            }}
          />
        </div>
        <div class="editor" ref={host} />
      </div>
      {verdict && <Report verdict={verdict} onJump={(problem) => editor.current?.jumpTo(problem)} onTry={onTry} />}
    </div>
  );
}
