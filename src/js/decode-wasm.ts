// Turns the text that `scripts/encode-wasm.js` writes back into the bytes of a wasm module. The loops are wasm,
// from `build/decoder.wat`, because they run only once and would be over before JavaScript had been optimised.
import decoderBytes from "./wasm/decoder.js";

export interface EncodedWasm {
  /** The symbols of the bytes 0 to 255, in that order. A symbol is one character, which may follow a `}` or a `~`. */
  symbols: string;
  /** The symbol of each byte of the module. */
  text: string;
  /** It is absent if the module has no code. */
  code?: CodeStreams | undefined;
}

/** How `scripts/split-code.js` has rearranged the module's code. */
export interface CodeStreams {
  /** Where in the module the code starts. */
  start: number;
  /** The length of each stream. */
  lengths: number[];
  /** For each opcode, the streams that hold its operands. There are two at most. */
  operands: number[][];
}

interface Decoder {
  memory: WebAssembly.Memory;
  decode(start: number, end: number): number;
  merge(start: number, end: number): void;
}

const PAGE_BYTES = 65_536;
const ROW_BYTES = 128;
const OPERANDS_AT = 3 * ROW_BYTES;
const CURSORS_AT = OPERANDS_AT + 2 * 256;
const MODULE_AT = CURSORS_AT + 4 * 256;

let decoderModule: WebAssembly.Module | undefined;

export function decodeWasm({ symbols, text, code }: EncodedWasm): Uint8Array<ArrayBuffer> {
  decoderModule ??= new WebAssembly.Module(new Uint8Array(decoderBytes));
  // Each call has an instance of its own, so that its memory is freed with the result.
  const { memory, decode, merge } = new WebAssembly.Instance(decoderModule).exports as unknown as Decoder;
  // The streams are merged into the space after the module, which is no longer than its text.
  memory.grow(Math.ceil((MODULE_AT + 2 * text.length) / PAGE_BYTES));

  const bytes = new Uint8Array(memory.buffer);
  writeTable(symbols, bytes);
  new TextEncoder().encodeInto(text, bytes.subarray(MODULE_AT));
  const end = decode(MODULE_AT, MODULE_AT + text.length);
  if (code) {
    const mergedEnd = end + writeStreamTables(code, bytes);
    merge(end, mergedEnd);
    bytes.copyWithin(MODULE_AT + code.start, end, mergedEnd);
  }
  return bytes.subarray(MODULE_AT, end);
}

/** Writes the table in which the decoder looks up each symbol. */
function writeTable(symbols: string, table: Uint8Array): void {
  let position = 0;
  for (let byte = 0; byte < 256; byte++) {
    const row = "}~".indexOf(symbols.charAt(position)) + 1;
    if (row > 0) position++;
    table[row * ROW_BYTES + symbols.charCodeAt(position++)] = byte;
  }
}

/** Writes the operands of each opcode, and where each stream starts. Returns the length of all the streams. */
function writeStreamTables({ start, lengths, operands }: CodeStreams, bytes: Uint8Array): number {
  for (const [opcode, streams] of operands.entries()) bytes.set(streams, OPERANDS_AT + 2 * opcode);
  const cursors = new DataView(bytes.buffer, CURSORS_AT);
  let total = 0;
  for (const [stream, length] of lengths.entries()) {
    cursors.setUint32(4 * stream, MODULE_AT + start + total, true);
    total += length;
  }
  return total;
}
