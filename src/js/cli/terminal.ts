// Writing to the terminal. A stranger's text must pass through `printable` or `toJson` first.
import colors from "picocolors";

const HIDDEN = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Text that cannot break a line, drive the terminal or reorder what is around it. */
export const printable = (text: string): string => text.replace(HIDDEN, escaped);

/** The same for text that is wanted as it is, whose tabs, line ends and direction are its own. */
export const printableBlock = (text: string): string => text.replace(/(?!\t|\r?\n)\p{Cc}/gu, escaped);

/** The escapes change nothing for a parser. */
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
  const paint = colors.createColors(Boolean(stream.isTTY) && !process.env.NO_COLOR && process.env.TERM !== "dumb");
  return { paint, line: (text = "") => void stream.write(`${text}\n`) };
}

export type Writer = ReturnType<typeof writerOf>;

/** For the command's result. */
export const out = writerOf(process.stdout);
/** For progress and trouble. */
export const aside = writerOf(process.stderr);
