// A skill's output as the result of an MCP tool.
import { type CallToolResult, STDIO_DEFAULT_MAX_BUFFER_SIZE } from "@modelcontextprotocol/server";
import { exactOutputText } from "../exact-output.js";
import type { Result } from "../load-inline.js";
import type { SkillTool } from "../tools/skill-tool.js";
import { tagOf } from "../values.js";

/**
 * A host on the official SDK closes the connection when its buffer overflows. The buffer also holds the message's
 * envelope, and whatever follows the message in the same chunk of the pipe.
 */
export const MESSAGE_BYTES = STDIO_DEFAULT_MAX_BUFFER_SIZE - 256 * 1024;
const EXCERPT_CHARACTERS = 20_000;

/** The kinds of image that models read, by how their bytes begin in hexadecimal. */
const IMAGE_SIGNATURES = new Map([
  ["image/png", /^89504e47/],
  ["image/jpeg", /^ffd8ff/],
  ["image/gif", /^474946383[79]61/],
  ["image/webp", /^52494646.{8}57454250/],
]);

export const bytesOf = (message: unknown): number => Buffer.byteLength(JSON.stringify(message));

const textResult = (text: string): CallToolResult => ({ content: [{ type: "text", text }] });

export const errorResult = (text: string): CallToolResult => ({ ...textResult(text), isError: true });

/** Returns the fullest form of the output that fits in one message. */
export function resultOf(tool: SkillTool, result: Result): CallToolResult {
  const { output } = result;
  if (output instanceof Uint8Array) {
    const file = fileResult(tool, Buffer.from(output.buffer, output.byteOffset, output.length));
    return bytesOf(file) <= MESSAGE_BYTES ? file : errorResult(tooLarge(output.length));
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
    errorResult(`${tooLarge(Buffer.byteLength(text))} It begins:\n${text.slice(0, EXCERPT_CHARACTERS)}`)
  );
}

function tooLarge(bytes: number): string {
  return (
    `The skill completed, but its output of ${(bytes / 1e6).toFixed(1)} MB does not fit in an MCP message. ` +
    "The work is done, so do not call it again without asking the user."
  );
}

function fileResult({ definition, outputType }: SkillTool, bytes: Buffer): CallToolResult {
  const mimeType = mediaTypeOf(bytes, outputType);
  const data = bytes.toString("base64");
  if (IMAGE_SIGNATURES.has(mimeType)) return { content: [{ type: "image", mimeType, data }] };
  if (mimeType.startsWith("audio/")) return { content: [{ type: "audio", mimeType, data }] };
  return {
    content: [{ type: "resource", resource: { uri: `skill-sharing:${definition.name}`, mimeType, blob: data } }],
  };
}

/** A skill declares one type but may return several kinds of image, so an image's own bytes decide. */
function mediaTypeOf(bytes: Buffer, declared: string): string {
  const start = bytes.toString("hex", 0, 12);
  for (const [mediaType, signature] of IMAGE_SIGNATURES) if (signature.test(start)) return mediaType;
  const essence = declared.replace(/;.*/s, "").trim().toLowerCase();
  // An output that is JSON is never given as bytes, so a skill that declares JSON has sent something else.
  return /^[\w.+-]+\/[\w.+-]+$/.test(essence) && !essence.endsWith("json") ? essence : "application/octet-stream";
}
