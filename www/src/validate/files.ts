// Documents from the visitor's disk.
import { validateDescriptor } from "skill-sharing";
import { DOCUMENT_BYTES } from "../streams.js";

/** Rejects, and says why, for a file that the editor could only show wrongly. */
export async function readFile(file: File): Promise<string> {
  const bytes = await file.slice(0, DOCUMENT_BYTES + 1).arrayBuffer();
  const [problem] = validateDescriptor(bytes).errors;
  if (problem?.code === "not-utf8" || problem?.code === "too-large") {
    throw new Error(`${problem.message} ${problem.hint}`);
  }
  return file.text();
}
