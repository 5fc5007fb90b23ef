// Documents from and to the visitor's disk.
import { validateDescriptor } from "skill-sharing";
import { DOCUMENT_BYTES } from "../streams.js";
import { announce } from "../ui/announcements.js";

/** Returns `undefined`, and says why, for a file that the editor could only show wrongly. */
export async function readFile(file: File): Promise<string | undefined> {
  try {
    const bytes = await file.slice(0, DOCUMENT_BYTES + 1).arrayBuffer();
    const [problem] = validateDescriptor(bytes).errors;
    if (problem?.code !== "not-utf8" && problem?.code !== "too-large") return await file.text();
    announce(`${file.name} was not opened. ${problem.message} ${problem.hint}`);
  } catch {
    announce(`${file.name} could not be read.`);
  }
  return undefined;
}

export function download(text: string, name: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
