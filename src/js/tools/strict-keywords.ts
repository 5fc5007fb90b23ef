// Which limits on a value OpenAI's strict mode enforces. The others are told to the model in words.
import type { Schema } from "./keywords.js";

const LONGEST_NOTE = 2000;
const LONGEST_PATTERN = 500;

const FORMATS = new Set(["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"]);

const OF_NUMBERS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];
const KEYWORDS: Record<string, string[]> = {
  string: ["pattern", "format", "minLength", "maxLength", "contentEncoding", "contentMediaType"],
  number: OF_NUMBERS,
  integer: OF_NUMBERS,
  array: ["minItems", "maxItems", "uniqueItems"],
  object: ["minProperties", "maxProperties", "dependentRequired"],
};

/** The API refuses look-arounds, and does not say what else. So only the syntax that every engine has is sent. */
function isPlainPattern(pattern: string): boolean {
  if (pattern.length > LONGEST_PATTERN || /\(\?(?!:)|\\(?![dswDSW])[\da-zA-Z]|\[\^?\]/.test(pattern)) return false;
  try {
    return Boolean(new RegExp(pattern, "u"));
  } catch {
    return false;
  }
}

function isEnforced(keyword: string, value: unknown): boolean {
  if (keyword === "format") return FORMATS.has(value as string);
  if (keyword === "pattern") return isPlainPattern(value as string);
  return OF_NUMBERS.includes(keyword) || keyword === "minItems" || keyword === "maxItems";
}

/** Sorts the schemas' limits on a value of this type into keywords, and lines for its description. */
export function constraintsOf(type: string, schemas: Schema[]): { constraints: Schema; notes: string[] } {
  const constraints: Schema = {};
  const notes: string[] = [];
  for (const keyword of KEYWORDS[type] ?? []) {
    for (const value of new Set(schemas.filter((schema) => keyword in schema).map((schema) => schema[keyword]))) {
      if (!(keyword in constraints) && isEnforced(keyword, value)) constraints[keyword] = value;
      else notes.push(noteOn(keyword, value));
    }
  }
  return { constraints, notes };
}

/** A default may be shown in thousands of places, so a large one is written only once. */
const written = new WeakMap<object, string>();

export function noteOn(keyword: string, value: unknown): string {
  const isContainer = typeof value === "object" && value !== null;
  const text =
    (isContainer && written.get(value)) ||
    JSON.stringify(typeof value === "string" ? value.slice(0, LONGEST_NOTE) : value);
  if (isContainer) written.set(value, text);
  return `${keyword}: ${text.length > LONGEST_NOTE ? `${text.slice(0, LONGEST_NOTE)}… (cut)` : text}`;
}
