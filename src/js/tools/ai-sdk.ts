// Tools in the form that the AI SDK (the package `ai`, version 6) takes. Nothing of it is imported.
import { rule } from "../rules.js";
import type { InputSchema } from "../types.js";
import { base64Of, imageTypeOf, startOf } from "./files.js";
import { isObject } from "./keywords.js";
import { mediaTypeOf } from "./output.js";
import type { ExecuteOptions, Tool } from "./types.js";

/** How the SDK knows a schema that it must pass on unchanged. It closes every object of any other. */
const SDK_SCHEMA = Symbol.for("vercel.ai.schema");

/** In characters of base64. Anthropic's API refuses the whole request for an image past 5 MiB of them. */
const LARGEST_SHOWN = 5_000_000;
const TEXT_TYPE = /[/+-](xml|yaml|ndjson|csv)$/;

/** A file that a skill returned. The SDK stores and streams results as JSON, which has no bytes. */
export interface AiSdkFile {
  type: "file";
  mediaType: string;
  base64: string;
}

type Json = null | string | number | boolean | Json[] | { [name: string]: Json };

type ModelOutput =
  | { type: "text"; value: string }
  | { type: "json"; value: Json }
  | { type: "content"; value: { type: "image-data" | "file-data"; data: string; mediaType: string }[] };

export interface AiSdkTool {
  title: string;
  description: string;
  strict?: true;
  /** The SDK's own type for a schema cannot be named without importing it, so this is a Standard Schema too. */
  inputSchema: {
    readonly jsonSchema: InputSchema;
    readonly "~standard": {
      readonly version: 1;
      readonly vendor: string;
      validate(value: unknown): { value: Record<string, unknown> };
    };
  };
  execute(this: void, inputs: Record<string, unknown>, options?: ExecuteOptions): Promise<unknown>;
  toModelOutput(this: void, call: { output: unknown }): ModelOutput;
}

const someTools = rule(
  "the array that toTools gives, once it is awaited",
  (value) => Array.isArray(value) && value.every((tool) => typeof tool?.execute === "function"),
);

/** Returns what `generateText`, `streamText` and the SDK's agents take as `tools`. */
export function toAiSdk(tools: readonly Tool[]): Record<string, AiSdkTool> {
  someTools(tools, "tools");
  const byName = new Map<string, AiSdkTool>();
  for (const tool of tools) {
    if (byName.has(tool.name)) {
      throw new TypeError(`Two tools are named ${tool.name}. Pass all the discoveries to one call of toTools.`);
    }
    byName.set(tool.name, sdkTool(tool));
  }
  return Object.fromEntries(byName);
}

function sdkTool({ title, description, strict, inputSchema, execute }: Tool): AiSdkTool {
  // The call checks the arguments, against the skill's own schemas and with advice for the model.
  const validate = (value: unknown) => ({ value: value as Record<string, unknown> });
  const schema = {
    [SDK_SCHEMA]: true,
    jsonSchema: inputSchema,
    validate: undefined,
    "~standard": { version: 1 as const, vendor: "skill-sharing", validate },
  };
  return {
    title,
    description,
    ...(strict && { strict }),
    inputSchema: schema,
    async execute(inputs, options) {
      const output = await execute(inputs, options);
      return output instanceof Uint8Array ? fileOf(output) : (output ?? null);
    },
    toModelOutput({ output }) {
      if (isFile(output)) return showFile(output);
      return typeof output === "string"
        ? { type: "text", value: output }
        : { type: "json", value: (output ?? null) as Json };
    },
  };
}

function fileOf(bytes: Uint8Array): AiSdkFile {
  return { type: "file", mediaType: mediaTypeOf(bytes), base64: base64Of(bytes) };
}

/** A skill's JSON may look like a file by chance, and must then at least be readable as one. */
function isFile(output: unknown): output is AiSdkFile {
  if (!isObject(output) || output.type !== "file" || Object.keys(output).length !== 3) return false;
  const { mediaType, base64 } = output;
  if (typeof mediaType !== "string" || typeof base64 !== "string") return false;
  return base64.length % 4 === 0 && !/[^A-Za-z\d+/]/.test(base64.replace(/==?$/, ""));
}

function showFile({ mediaType: declared, base64: data }: AiSdkFile): ModelOutput {
  if (data.length <= LARGEST_SHOWN) {
    // An API refuses a file that is not of the type it is given as, so the bytes decide.
    const mediaType = startOf(data).startsWith("%PDF-") ? "application/pdf" : imageTypeOf(data);
    if (mediaType) {
      const type = mediaType.startsWith("image/") ? "image-data" : "file-data";
      return { type: "content", value: [{ type, data, mediaType }] };
    }
    if (TEXT_TYPE.test(declared)) {
      const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
      return { type: "text", value: new TextDecoder().decode(bytes) };
    }
  }
  const size = Math.floor((data.replace(/==?$/, "").length * 3) / 4);
  const value =
    `The skill completed, and returned a file of ${size} bytes, of the type ${JSON.stringify(declared.slice(0, 100))}. ` +
    "The application has it, but it cannot be shown to you. Do not call the skill again to see it.";
  return { type: "text", value };
}
