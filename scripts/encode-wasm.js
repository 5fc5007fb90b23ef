// Writes bytes as text for `src/js/decode-wasm.ts`. Base64 would shift the bytes off their boundaries, which hides their
// repetitions from gzip. Here a byte always becomes the same one or two characters.
import { splitCode } from "./split-code.js";

/** Quotes, `\` and `$` have a meaning in a JavaScript literal, and `<` could end an HTML script. */
const UNSAFE = "\"'`\\$<";
/** Each of these comes before the character of a rare byte. The decoder knows them by their codes. */
const PREFIXES = ["}", "~"];

const PRINTABLE_ASCII = Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index));
const SINGLES = PRINTABLE_ASCII.filter((character) => !UNSAFE.includes(character) && !PREFIXES.includes(character));
/** A symbol for each of the 256 bytes, the shortest first. */
const SYMBOLS = ["", ...PREFIXES].flatMap((prefix) => SINGLES.map((single) => prefix + single)).slice(0, 256);

/**
 * @param {Uint8Array} module
 * @returns {import("../src/js/decode-wasm.js").EncodedWasm}
 */
export function encodeWasm(module) {
  const { bytes, code } = splitCode(module);
  const commonestFirst = rankBytes(bytes);
  /** @type {string[]} */
  const symbolOfByte = [];
  for (const [rank, byte] of commonestFirst.entries()) symbolOfByte[byte] = SYMBOLS[rank] ?? "";
  return {
    symbols: symbolOfByte.join(""),
    text: Array.from(bytes, (byte) => symbolOfByte[byte]).join(""),
    code,
  };
}

/**
 * Returns all 256 byte values, from the most frequent to the least.
 * @param {Uint8Array} bytes
 * @returns {number[]}
 */
function rankBytes(bytes) {
  const counts = new Uint32Array(256);
  for (const byte of bytes) counts[byte] = (counts[byte] ?? 0) + 1;
  return [...counts.keys()].toSorted((one, other) => (counts[other] ?? 0) - (counts[one] ?? 0));
}
