// Finds what belongs at the cursor. The text is being typed, so it often lacks a comma, a value or a quote just there,
// which is where a JSON parser's error recovery loses its way.
import { type Token, isOneOf, isScalar, tokenize, unquoted } from "./tokens.js";

/** An object or an array. */
export interface Container {
  opener: Token;
  isArray: boolean;
  parent: Container | undefined;
  /** The name that it has in its parent, if that is an object. */
  name: string | undefined;
  /** The first token inside it, other than the word at the cursor. In an empty container, that is the closing bracket. */
  first?: Token;
  /** An object's members, other than the word at the cursor. A scalar is kept as its text, without quotes. */
  members: Map<string, Container | string | undefined>;
}

export interface Place {
  /** What belongs here. A `member` is a name with its value, and a `name` already has a value. */
  role: "document" | "member" | "name" | "value" | "item";
  /** What a completion replaces. */
  word: Token;
  previous?: Token | undefined;
  next?: Token | undefined;
  container?: Container | undefined;
  /** For a value, its member's name. */
  name?: string | undefined;
}

/** How far the innermost object's current member has been read. */
type Expected = "name" | "colon" | "value";

/** Longer texts get no help, because each completion or hover reads the whole text. */
const LONGEST_TEXT = 1_000_000;

/** Reads the whole text, as members after the cursor count too, and returns the state that it had at the word. */
function readAround(tokens: Token[], word: Token) {
  let container: Container | undefined;
  let name: string | undefined;
  let expected: Expected = "name";
  let atWord: { container: Container | undefined; name: string | undefined; expected: Expected } | undefined;

  for (const [index, token] of tokens.entries()) {
    if (token === word) {
      atWord = { container, name, expected };
      continue;
    }
    if (container) container.first ??= token;
    const isName: boolean = isScalar(token) && (expected === "name" || isOneOf(":", tokens[index + 1]));
    if (isOneOf(":", token)) {
      expected = "value";
    } else if (isName && container && !container.isArray) {
      name = unquoted(token);
      container.members.set(name, undefined);
      expected = "colon";
    } else {
      if (isOneOf("{[", token)) {
        const child = { opener: token, isArray: token.text === "[", parent: container, name, members: new Map() };
        if (name !== undefined) container?.members.set(name, child);
        container = child;
      } else if (isOneOf("}]", token)) {
        container = container?.parent;
      } else if (isScalar(token) && name !== undefined) {
        container?.members.set(name, unquoted(token));
      }
      name = undefined;
      expected = "name";
    }
  }
  return atWord!;
}

/** Returns nothing where no completion fits, such as between a name and its colon. */
export function placeAt(text: string, cursor: number): Place | undefined {
  if (text.length > LONGEST_TEXT) return undefined;
  const { tokens, word } = tokenize(text, cursor);
  const { container, name, expected } = readAround(tokens, word);
  const index = tokens.indexOf(word);
  const following = (count: number) => tokens[index + count];
  const startsValue = (count: number) =>
    isOneOf("{[", following(count)) || (isScalar(following(count)) && !isOneOf(":", following(count + 1)));

  /** `alsoReplaced` is how many tokens after the word go with it. */
  function place(role: Place["role"], alsoReplaced = 0): Place {
    const { to } = following(alsoReplaced) ?? word;
    const replaced = { text: text.slice(word.from, to), from: word.from, to };
    return { role, word: replaced, previous: tokens[index - 1], next: following(alsoReplaced + 1), container, name };
  }

  if (!container) return tokens.length === 1 ? place("document") : undefined;
  if (container.isArray) return place("item");
  if (expected === "colon") return undefined;
  if (isOneOf(":", following(1))) return startsValue(2) ? place("name") : place("member", 1);
  if (expected === "name") return place("member");
  if (!startsValue(1)) return place("value");
  // A scalar that is already there is replaced. An object or an array is too much work to lose.
  return isScalar(following(1)) ? place("value", 1) : undefined;
}
