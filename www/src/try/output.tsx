// A call's output, shown by its content type. Nothing of it is ever put into the page as markup.
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Result } from "skill-sharing";
import { download } from "../download.js";
import { redact } from "../redaction.js";
import { Code, Explanations } from "../ui/text.js";
import type { Call } from "./call.js";
import { type OutputFile, fileOf } from "./output-file.js";

function sizeInWords(bytes: number): string {
  const [unit, scale] = bytes < 1000 ? ["byte", 1] : bytes < 1e6 ? ["kilobyte", 1e3] : ["megabyte", 1e6];
  const unitDisplay = scale === 1 ? "long" : "short";
  return (bytes / scale).toLocaleString("en", { style: "unit", unit, unitDisplay, maximumFractionDigits: 1 });
}

/** An `img` runs no script, even of an SVG. A data URL has no origin, so opening it in a tab gives it none of ours. */
function Preview({ file }: { file: OutputFile }) {
  const [source, setSource] = useState<string>();
  const [isBroken, setBroken] = useState(false);
  useEffect(() => {
    const reader = new FileReader();
    reader.addEventListener("load", () => setSource(String(reader.result)));
    reader.readAsDataURL(new Blob([file.bytes], { type: file.mediaType }));
  }, [file]);
  if (isBroken) return <p class="muted">The browser cannot show this image.</p>;
  return source ? <img class="preview" src={source} alt="The output" onError={() => setBroken(true)} /> : null;
}

function Content({ result, call }: { result: Result; call: Call }) {
  const file = useMemo(() => fileOf(result, call.skill.output.content_type), [result]);
  const shown = useMemo(() => file.text && redact(file.text, call.secrets), [file]);
  const isImage = file.mediaType.startsWith("image/");
  return (
    <>
      <div class="card-head">
        <h3>Output</h3>
        <div class="tools">
          <span class="hint">
            {file.mediaType.slice(0, 100) || "Unknown type"}, {sizeInWords(file.bytes.length)}
          </span>
          <button class="small" onClick={() => download(file.bytes, file.name)}>
            Download
          </button>
        </div>
      </div>
      {isImage && <Preview file={file} />}
      {shown && <Code text={shown} name="the output" />}
      {shown !== file.text && <p class="hint">It repeats your key, which is hidden here, but not in the download.</p>}
      {!isImage && !shown && <p class="muted">The page does not open a file of this type. Download it to see it.</p>}
    </>
  );
}

export function Output({ result, call }: { result: Result; call: Call }) {
  const { output, warnings } = result;
  return (
    <>
      {output === undefined || output === "" ? (
        <p class="muted">The skill completed with no output.</p>
      ) : (
        <Content result={result} call={call} />
      )}
      {warnings.length > 0 && (
        <div class="aside warning">
          <Explanations problems={warnings} />
        </div>
      )}
    </>
  );
}
