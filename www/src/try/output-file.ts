// A result's output as a file: its bytes, its type, and what of it a page can show safely.
import type { Result } from "skill-sharing";
import { indentJson } from "../../../src/js/cli/indent-json.js";
import { exactOutputText } from "../../../src/js/exact-output.js";

export interface OutputFile {
  bytes: Uint8Array<ArrayBuffer>;
  mediaType: string;
  name: string;
  /** The content, if it is text. */
  text: string | undefined;
}

const JSON_TYPE = /[/+]json$/;
const TEXT_TYPE = /^text\/|[/+](json|xml|yaml)$|ndjson$|javascript$/;
/** A server chooses the type, so no file gets an ending that would make the system run it or open it as a page. */
const ENDINGS = new Set([
  "avif",
  "bmp",
  "csv",
  "gif",
  "jpeg",
  "json",
  "mp4",
  "ogg",
  "pdf",
  "png",
  "wav",
  "webp",
  "yaml",
  "zip",
]);

/** `declaredType` is the descriptor's. */
export function fileOf(result: Result, declaredType: string): OutputFile {
  const { output } = result;
  // A string inside an envelope has no type of its own.
  const type = result.contentType ?? declaredType.replace(/;.*/, "").trim().toLowerCase();
  if (output instanceof Uint8Array)
    return file(output as Uint8Array<ArrayBuffer>, type, TEXT_TYPE.test(type) ? decoded(output) : undefined);
  if (typeof output !== "string") {
    const exact = exactOutputText(result);
    return textFile(exact === undefined ? JSON.stringify(output, null, 2) : indentJson(exact), "application/json");
  }
  const bytes = TEXT_TYPE.test(type) ? undefined : fromBase64(output);
  if (bytes) return file(bytes, type, undefined);
  return textFile(output, TEXT_TYPE.test(type) && !JSON_TYPE.test(type) ? type : "text/plain");
}

const textFile = (text: string, mediaType: string) => file(new TextEncoder().encode(text), mediaType, text);

function file(bytes: OutputFile["bytes"], mediaType: string, text: string | undefined): OutputFile {
  const subtype = mediaType.replace(/.*[/+]/, "");
  const isKnown = ENDINGS.has(subtype) && !/svg|html/.test(mediaType);
  return { bytes, mediaType, text, name: `output.${isKnown ? subtype : text === undefined ? "bin" : "txt"}` };
}

function decoded(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** An envelope can carry a file only as base64, which may be written as a data URL. */
function fromBase64(text: string): OutputFile["bytes"] | undefined {
  try {
    return Uint8Array.from(atob(text.replace(/^data:[^,]*;base64,/, "")), (byte) => byte.charCodeAt(0));
  } catch {
    return undefined;
  }
}
