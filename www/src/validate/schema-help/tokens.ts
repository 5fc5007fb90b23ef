// Cuts a text into JSON's tokens, one of which is the word at the cursor.

export interface Token {
  text: string;
  from: number;
  to: number;
}

/** A string, which may lack its closing quote; a punctuation mark; or a run of anything else. */
const TOKEN = /"(?:[^"\\\n]|\\.)*"?|[{}[\]:,]|[^\s{}[\]:,"]+/g;
const CLOSED_STRING = /^"(?:[^"\\]|\\.)*"$/;
const LITERAL = /^(true|false|null|-?\d+(\.\d+)?(e[+-]?\d+)?)$/i;

export const isOneOf = (marks: string, token: Token | undefined) =>
  token?.text.length === 1 && marks.includes(token.text);
export const isScalar = (token: Token | undefined): token is Token => Boolean(token) && !isOneOf("{}[]:,", token);
export const isClosedString = ({ text }: Token) => CLOSED_STRING.test(text);
export const unquoted = ({ text }: Token) => text.replace(/^"|"$/g, "");

function tokensOf(text: string, start: number): Token[] {
  return Array.from(text.slice(start).matchAll(TOKEN), ({ 0: match, index }) => ({
    text: match,
    from: start + index,
    to: start + index + match.length,
  }));
}

/** A cursor that comes just after a finished value, or just before a string, is between tokens. */
function holds(token: Token, cursor: number): boolean {
  if (cursor < token.from || cursor > token.to || !isScalar(token)) return false;
  if (cursor === token.from) return !token.text.startsWith('"');
  return cursor < token.to || !(isClosedString(token) || LITERAL.test(token.text));
}

/** A quote that was typed alone seems to be closed by the next string's, so only the count on its line gives it away. */
function isLoneQuote(text: string, position: number): boolean {
  if (text[position] !== '"') return false;
  const [line = ""] = text.slice(position).split("\n", 1);
  const quotes = line.replace(/\\./g, "").split('"').length - 1;
  return quotes % 2 === 1;
}

/** `word` is among the tokens. It is empty if the cursor is between two. */
export function tokenize(text: string, cursor: number): { tokens: Token[]; word: Token } {
  const all = tokensOf(text, 0);
  const held = all.find((token) => holds(token, cursor));
  const from = held?.from ?? cursor;
  const to = held && isLoneQuote(text, from) ? cursor : (held?.to ?? cursor);
  const word = { text: text.slice(from, to), from, to };
  return { tokens: [...all.filter((token) => token.to <= from), word, ...tokensOf(text, to)], word };
}
