// Writing to the terminal. A stranger's text must pass through `printable` or `toJson` first.
import picocolors from "picocolors";

const HIDDEN = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Text that cannot break a line, drive the terminal or reorder what is around it. */
export const printable = (text: string): string => text.replace(HIDDEN, escaped);

/** Like `printable`, but keeps tabs, line ends and direction marks, because they are part of the output. */
export const printableBlock = (text: string): string => text.replace(/(?!\t|\r?\n)\p{Cc}/gu, escaped);

/** Escapes the same characters as `printable`. The JSON still parses to the same value. */
export function toJson(value: unknown, indent = 2): string {
  return JSON.stringify(value, null, indent).replace(HIDDEN, (found) => (found === "\n" ? found : escaped(found)));
}

export const clipped = (text: string, most: number) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

function writerOf(stream: NodeJS.WriteStream) {
  // A reader such as `head` may leave early, which is no fault of the command.
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
  const colors = picocolors.createColors(Boolean(stream.isTTY) && !process.env.NO_COLOR && process.env.TERM !== "dumb");
  return { colors, line: (text = "") => void stream.write(`${text}\n`) };
}

export type Writer = ReturnType<typeof writerOf>;

/** For the command's result. */
export const stdout = writerOf(process.stdout);
/** For progress and trouble. */
export const stderr = writerOf(process.stderr);
