// What `execute` gives for an answer.
import { exactOutputText } from "../exact-output.js";
import { parseKeepingDigits } from "./digits.js";
import type { Answer } from "./model-tools.js";

/** `execute` gives a file as its bare bytes, so its type is kept beside them. */
const mediaTypes = new WeakMap<Uint8Array, string>();

export const mediaTypeOf = (file: Uint8Array): string => mediaTypes.get(file) ?? "application/octet-stream";

export function outputOf(answer: Answer): unknown {
  if (!("result" in answer)) return answer;
  const { result } = answer;
  const { output, contentType } = result;
  if (output instanceof Uint8Array && contentType) mediaTypes.set(output, contentType);
  // A model never sees the result's warnings, so it would take a rounded id for the real one.
  const exactText = exactOutputText(result);
  return exactText === undefined ? output : parseKeepingDigits(exactText);
}
