// The checks behind every `TypeError` for a misused option. No message shows a value, as it may be a secret.
import { tagOf } from "./values.js";

export type Rule = (value: unknown, name: string) => void;

export function rule(expected: string, holds: (value: unknown) => boolean): Rule {
  return (value, name) => {
    if (!holds(value)) throw new TypeError(`${name} must be ${expected}.`);
  };
}

export const aBoolean = rule("true or false", (value) => typeof value === "boolean");
export const aFunction = rule("a function", (value) => typeof value === "function");
export const aString = rule("a string", (value) => typeof value === "string");
export const anObject = rule("a plain object", (value) => tagOf(value) === "Object");
export const aHeaderName = matching("the name of an HTTP header", /^[!#$%&'*+.^`|~\w-]+$/);
// The line break at the end of a key that was read from a file is trimmed.
export const aSecret = matching("a string of printable ASCII", /^\s*(?:[!-~](?:[ -~]*[!-~])?\s*)?$/);

export function aNumberFrom(least: number): Rule {
  return rule(`a number, at least ${least}`, (value) => typeof value === "number" && value >= least);
}

export function aFiniteNumberFrom(least: number): Rule {
  return rule(`a finite number, at least ${least}`, (value) => Number.isFinite(value) && (value as number) >= least);
}

export function matching(expected: string, pattern: RegExp): Rule {
  return rule(expected, (value) => typeof value === "string" && pattern.test(value));
}

export function oneOf(values: string[]): Rule {
  const expected = values.map((value) => `"${value}"`).join(" or ");
  return rule(expected, (value) => values.includes(value as string));
}

/** A member that is undefined or null counts as absent. An unknown one is refused, as a typo could be unsafe. */
export function anObjectOf(rules: Record<string, Rule>, required: string[] = []): Rule {
  return (value, name) => {
    anObject(value, name);
    const members = value as Record<string, unknown>;
    for (const key of Object.keys(members)) {
      if (members[key] !== undefined && !Object.hasOwn(rules, key)) {
        throw new TypeError(`${name} has no member ${JSON.stringify(key)}. It takes ${Object.keys(rules).join(", ")}.`);
      }
    }
    for (const [key, check] of Object.entries(rules)) {
      if ((members[key] ?? undefined) !== undefined || required.includes(key)) check(members[key], `${name}.${key}`);
    }
  };
}

function isOrigin(text: unknown): boolean {
  if (!URL.canParse(String(text)) || String(text).includes("*")) return false;
  const url = new URL(String(text));
  return /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`;
}

export const someOrigins = rule(
  'an array of origins such as "https://api.example.com", with no path or wildcard',
  (value) => Array.isArray(value) && value.every(isOrigin),
);
