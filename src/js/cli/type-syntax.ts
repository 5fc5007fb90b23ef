// Writes pieces of TypeScript. A stranger's text reaches the printed file only through `literal`, `member` and `comment`.
import { clipped, printable, toJson } from "./terminal.js";

const LONGEST_COMMENT = 4000;

export interface TypeText {
  text: string;
  /** Whether it is a union, an intersection or a readonly array, which need parentheses inside another type. */
  isCompound: boolean;
}

export const atom = (text: string): TypeText => ({ text, isCompound: false });
export const compound = (text: string): TypeText => ({ text, isCompound: true });
export const grouped = ({ text, isCompound }: TypeText): string => (isCompound ? `(${text})` : text);

export const UNKNOWN = atom("unknown");
export const NEVER = atom("never");

const distinct = (types: TypeText[]) => [...new Map(types.map((type) => [type.text, type])).values()];

export function union(types: TypeText[]): TypeText {
  const members = distinct(types).filter(({ text }) => text !== NEVER.text);
  if (members.some(({ text }) => text === UNKNOWN.text)) return UNKNOWN;
  return members.length > 1 ? compound(members.map(({ text }) => text).join(" | ")) : (members[0] ?? NEVER);
}

export function intersection(types: TypeText[]): TypeText {
  const members = distinct(types).filter(({ text }) => text !== UNKNOWN.text);
  if (members.some(({ text }) => text === NEVER.text)) return NEVER;
  return members.length > 1 ? compound(members.map(grouped).join(" & ")) : (members[0] ?? UNKNOWN);
}

/** The type whose only value is this JSON value. */
export function literal(value: unknown): TypeText {
  // JavaScript has rounded such a number, so its digits may not be the schema's.
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) return atom("number");
  if (typeof value !== "object" || value === null) return atom(toJson(value));
  if (Array.isArray(value)) return atom(`[${value.map((item) => literal(item).text).join(", ")}]`);
  const members = Object.entries(value).map(([name, item]) => `${keyOf(name)}: ${literal(item).text}`);
  return atom(`{ ${members.join("; ") || "[key: string]: never"} }`);
}

const keyOf = (name: string) => (/^[A-Za-z_$][\w$]*$/.test(name) ? name : toJson(name));

/** One member of an object type, with its comment. */
export function member(name: string, type: TypeText, { isOptional = false, description = "" } = {}): string {
  return `${comment(description)}${keyOf(name)}${isOptional ? "?" : ""}: ${type.text};`;
}

/** An object type, with each of these members on its own lines. */
export const block = (members: string[]): TypeText => atom(`{\n  ${members.join("\n").replaceAll("\n", "\n  ")}\n}`);

/** A comment and its line end, or nothing for an empty text. */
export function comment(text: string): string {
  const lines = clipped(text.trim(), LONGEST_COMMENT)
    .split(/\r?\n/)
    .map((line) => printable(line.replaceAll("\t", "  ").trimEnd()))
    // The text may neither end the comment, nor hold a tag that the compiler obeys, as it does the one that ignores errors.
    .map((line) => line.replaceAll("*/", "*\\/").replace(/(?<!\w)@/g, "\\@"));
  if (lines.length === 1) return lines[0] ? `/** ${lines[0]} */\n` : "";
  return ["/**", ...lines.map((line) => ` * ${line}`.trimEnd()), " */\n"].join("\n");
}

/** Turns any text into a part of an identifier: `line-item` gives `LineItem`. */
export function pascalCase(text: string): string {
  const words = text.slice(0, 60).match(/[A-Za-z0-9]+/g) ?? [];
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
}

/** Gives out identifiers, each only once. */
export class Names {
  readonly #uses = new Map<string, number>();

  /** `wanted` has no underscore, so a numbered name cannot be another's own. */
  take(wanted: string): string {
    const uses = (this.#uses.get(wanted) ?? 0) + 1;
    this.#uses.set(wanted, uses);
    return uses === 1 ? wanted : `${wanted}_${uses}`;
  }
}
