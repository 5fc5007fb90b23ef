// The line of a document that a problem is on, with carets under the problem.
import stringWidth from "string-width";
import type { Diagnostic } from "../load-inline.js";
import { printable } from "./terminal.js";

export interface Excerpt {
  line: string;
  carets: string;
}

/** How much of a long line is shown before the problem's start, and after it, in UTF-16 units. */
const CONTEXT_BEFORE = 50;
const CONTEXT_AFTER = 70;

const shown = (part: string) => printable(part.replaceAll("\t", "  "));

export function excerptOf(text: string, { code, location }: Diagnostic): Excerpt | undefined {
  if (!text || !location) return undefined;
  // A file in another encoding would show as noise, and a password must not reach a log.
  if ((code === "not-utf8" && location.offset < 2) || code === "password-in-url") return undefined;

  const { offset, column, length } = location;
  const start = offset - Math.min(column - 1, CONTEXT_BEFORE);
  const before = (column - 1 > CONTEXT_BEFORE ? "…" : "") + shown(text.slice(start, offset));
  const [rest = ""] = text.slice(offset, offset + CONTEXT_AFTER + 1).split(/[\r\n]/);
  const after = rest.slice(0, CONTEXT_AFTER);
  const carets = "^".repeat(Math.max(1, stringWidth(shown(after.slice(0, length)))));
  return {
    line: before + shown(after) + (rest === after ? "" : "…"),
    carets: " ".repeat(stringWidth(before)) + carets,
  };
}
