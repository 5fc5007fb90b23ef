// A skill's output as the result of an MCP tool.
import { exactOutputText } from "../exact-output.js";
import { base64Of, imageTypeOf, isReadableImage } from "../tools/files.js";
import type { SkillTool } from "../tools/skill-tool.js";
import type { Result } from "../types.js";
import { tagOf } from "../values.js";

type Content =
  | { type: "text"; text: string }
  | { type: "image" | "audio"; mimeType: string; data: string }
  | { type: "resource"; resource: { uri: string; mimeType: string; blob: string } };

/** As much of the SDK's `CallToolResult` as we use. Only the two bundles may import the SDK. */
export type ToolResult = { content: Content[]; structuredContent?: unknown; isError?: true };

/**
 * A host on the official SDK closes the connection when its buffer of 10 MiB overflows. The buffer also holds the
 * message's envelope, and whatever follows the message in the same chunk of the pipe.
 */
export const MESSAGE_BYTES = 10 * 1024 * 1024 - 256 * 1024;
const EXCERPT_CHARACTERS = 20_000;

const byteLength = (text: string) => new TextEncoder().encode(text).length;

export const bytesOf = (message: unknown): number => byteLength(JSON.stringify(message));

export const textResult = (text: string): ToolResult => ({ content: [{ type: "text", text }] });

export const errorResult = (text: string): ToolResult => ({ ...textResult(text), isError: true });

/** Returns the fullest form of the output that fits in one message. */
export function resultOf(tool: SkillTool, result: Result): ToolResult {
  const { output } = result;
  if (output instanceof Uint8Array) {
    // A file that cannot fit is not encoded at all, as that takes several times its size in memory.
    const file = output.length <= MESSAGE_BYTES && fileResult(tool, base64Of(output));
    return file && bytesOf(file) <= MESSAGE_BYTES ? file : errorResult(tooLarge(output.length));
  }
  if (output === undefined) return textResult("It completed, with no output.");

  const exactText = exactOutputText(result);
  const text = exactText ?? (typeof output === "string" ? output : JSON.stringify(output));
  const asText = textResult(text);
  let forms = [asText];
  // Structured content is a parsed value, so beside exact digits it would be a rounded copy.
  if (tagOf(output) === "Object" && exactText === undefined) {
    // As text, each quote of the JSON is escaped, so the structured form may fit where the text does not.
    const pointer = textResult("The output is too large to be repeated as text. It is in structuredContent.");
    forms = [{ ...asText, structuredContent: output }, asText, { ...pointer, structuredContent: output }];
  }
  return (
    forms.find((form) => bytesOf(form) <= MESSAGE_BYTES) ??
    errorResult(`${tooLarge(byteLength(text))} It begins:\n${text.slice(0, EXCERPT_CHARACTERS)}`)
  );
}

function tooLarge(bytes: number): string {
  return (
    `The skill completed, but its output of ${(bytes / 1e6).toFixed(1)} MB does not fit in an MCP message. ` +
    "The work is done, so do not call it again without asking the user."
  );
}

function fileResult({ definition, outputType }: SkillTool, data: string): ToolResult {
  // A skill declares one type but may return several kinds of image, so an image's own bytes decide.
  const mimeType = imageTypeOf(data) ?? essenceOf(outputType);
  if (isReadableImage(mimeType)) return { content: [{ type: "image", mimeType, data }] };
  if (mimeType.startsWith("audio/")) return { content: [{ type: "audio", mimeType, data }] };
  return {
    content: [{ type: "resource", resource: { uri: `skill-sharing:${definition.name}`, mimeType, blob: data } }],
  };
}

function essenceOf(declared: string): string {
  const essence = declared.replace(/;.*/s, "").trim().toLowerCase();
  // An output that is JSON is never given as bytes, so a skill that declares JSON has sent something else.
  return /^[\w.+-]+\/[\w.+-]+$/.test(essence) && !essence.endsWith("json") ? essence : "application/octet-stream";
}
