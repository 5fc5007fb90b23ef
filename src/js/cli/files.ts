// Reading the files that a command names. "-" is standard input.
import { createReadStream, statSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { getSystemErrorMap } from "node:util";
import { type SkillEntry, validateIndex } from "../load-inline.js";
import { UsageError } from "./failure.js";

export const DOCUMENT_BYTES = 8 * 2 ** 20;

/** A missing `skill.json` is not looked up as a domain. */
export const isFile = (target: string) =>
  /^[^/]*\.json$|^\.{0,2}[/\\]/i.test(target) ||
  (!target.includes("://") && statSync(target, { throwIfNoEntry: false })?.isFile());

export function describeSystemError(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

/** Stops a little past `maxBytes`, which is enough to tell that it is too large. */
export async function readBytes(file: string, maxBytes: number): Promise<Buffer> {
  async function* upToTheLimit(chunks: AsyncIterable<Buffer>) {
    let length = 0;
    for await (const chunk of chunks) {
      yield chunk;
      if ((length += chunk.length) > maxBytes + 3) return;
    }
  }
  return buffer(upToTheLimit(file === "-" ? process.stdin : createReadStream(file))).catch((error) => {
    throw new UsageError(`Cannot read ${file}: ${describeSystemError(error)}.`);
  });
}

/** The core takes a skill as bytes too. Unlike a parsed value, they keep their line numbers and all their digits. */
export async function readDescriptor(file: string): Promise<SkillEntry> {
  return (await readBytes(file, DOCUMENT_BYTES)) as unknown as SkillEntry;
}

export async function readObject(file: string, maxBytes: number): Promise<Record<string, unknown>> {
  return parseObject(file, await readBytes(file, maxBytes), maxBytes);
}

/** `bytes` are what `readBytes` gave for this file. */
export function parseObject(file: string, bytes: Buffer, maxBytes: number): Record<string, unknown> {
  if (bytes.length > maxBytes)
    throw new UsageError(`Cannot read ${file}: it is larger than ${maxBytes / 2 ** 20} MiB.`);
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    // The validator explains a syntax error better than JSON.parse does.
    const [{ message = "", hint = "", location = undefined } = {}] = validateIndex(bytes).errors;
    throw new UsageError(
      `Cannot read ${file}${location ? `:${location.line}:${location.column}` : ""}: ${message} ${hint}`,
    );
  }
  if (typeof value !== "object" || !value || Array.isArray(value))
    throw new UsageError(`${file} must hold a JSON object.`);
  return value as Record<string, unknown>;
}
