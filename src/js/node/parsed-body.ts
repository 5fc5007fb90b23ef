// Turns what a body parser has left in `request.body` back into bytes, or says why that cannot be done faithfully.
import { refusal } from "./refusal.js";

const FORM_TYPE = "application/x-www-form-urlencoded";
/** Only a JSON parser makes an object of these. `fetch` labels a string as plain text unless it is told otherwise. */
const READ_AS_JSON = /^(?:application\/json|.+\+json|text\/plain|)$/;
const LABEL_AS_JSON = "Send it with Content-Type: application/json.";

/** Returns the bytes, or the response that refuses the body. */
export function restoreBody(parsed: unknown, contentType: string | null): Uint8Array | Response {
  // `instanceof` would miss a Buffer under Jest, which has classes of its own.
  if (ArrayBuffer.isView(parsed)) return parsed as Uint8Array;
  const text = typeof parsed === "string" ? parsed : writeValue(parsed, contentType ?? "");
  return typeof text === "string" ? new TextEncoder().encode(text) : text;
}

function writeValue(parsed: unknown, contentType: string): string | Response {
  const mediaType = contentType.replace(/;.*/, "").trim().toLowerCase();
  try {
    if (mediaType === FORM_TYPE) return writeForm(parsed);
    if (READ_AS_JSON.test(mediaType)) return writeJson(parsed);
    return refusal(415, `The body was not read as JSON. ${LABEL_AS_JSON}`);
  } catch (error) {
    // `JSON.parse` reads any depth, but writing it back overflows the stack.
    if (error instanceof RangeError) return refusal(400, "The request is nested too deeply.");
    throw error;
  }
}

/** A form stays a form. As JSON it could pass for a call, and any site can make a browser post a form. */
function writeForm(parsed: unknown): string | Response {
  const fields = Object.entries(Object(parsed)).flatMap(([name, value]) => formFields(name, value));
  // This is how `curl -d` labels JSON, which the form's parser has then taken apart.
  if (fields[0]?.[0].trimStart().startsWith("{")) return refusal(415, `The body was read as a form. ${LABEL_AS_JSON}`);
  return new URLSearchParams(fields).toString();
}

function formFields(name: string, value: unknown): [name: string, value: string][] {
  if (typeof value !== "object" || value === null) return [[name, String(value)]];
  return Object.entries(value).flatMap(([key, member]) => {
    const isRepeatedField = Array.isArray(value) && typeof member !== "object";
    return formFields(isRepeatedField ? name : `${name}[${key}]`, member);
  });
}

function writeJson(parsed: unknown): string | Response {
  const path = findUnsafeInteger(parsed);
  if (path === undefined) return JSON.stringify(parsed);
  const message = `${path || "The body"} is an integer past ${Number.MAX_SAFE_INTEGER}, so this server may have rounded it.`;
  const hint = "Send it as a string, if the skill takes one.";
  return refusal(400, `The request is not valid: ${message} ${hint}`, [
    { code: "number-rounded", path, message, hint },
  ]);
}

/** Returns the JSON Pointer of the first. The digits that were sent are gone, so it may or may not have been rounded. */
function findUnsafeInteger(value: unknown): string | undefined {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER ? "" : undefined;
  if (typeof value !== "object" || value === null) return undefined;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const below = findUnsafeInteger((value as Record<string, unknown>)[key]);
    if (below !== undefined) return `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}${below}`;
  }
  return undefined;
}
