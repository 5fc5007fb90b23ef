// Quotes and splits words as a shell does. No shell is run.
import { UsageError } from "./failure.js";

const IS_WINDOWS = process.platform === "win32";

/** Writes a file's name so that a shell passes it on whole, and so that it is not taken for a flag. */
export function asArgument(file: string): string {
  const name = file.startsWith("-") ? `./${file}` : file;
  if (/^[\w./-]+$/.test(name)) return name;
  return IS_WINDOWS ? `"${name}"` : `'${name.replaceAll("'", "'\\''")}'`;
}

/** A piece of a word: in single quotes, in double quotes, escaped or bare. On Windows a backslash is part of a path. */
const PIECE = IS_WINDOWS ? /'[^']*'|"[^"]*"|[^\s'"]/g : /'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\]/gs;
const WORD = new RegExp(`(?:${PIECE.source})+`, "gs");

function unquoted(piece: string): string {
  if (piece.length === 1) return piece;
  if (piece.startsWith("\\")) return piece.slice(1);
  const inner = piece.slice(1, -1);
  return piece.startsWith('"') && !IS_WINDOWS ? inner.replace(/\\(["\\$`])/g, "$1") : inner;
}

/** Nothing is expanded, so `$HOME`, `*` and `;` stay as they are written. */
export function splitWords(command: string): string[] {
  // The command is not quoted, as it may hold a secret.
  if (command.replace(WORD, "").trim()) throw new UsageError("The command has a quote that is not closed.");
  return Array.from(command.matchAll(WORD), ([word]) => word.replace(PIECE, unquoted));
}
