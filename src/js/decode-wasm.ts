// Turns the text that `scripts/encode-wasm.js` writes back into the bytes of a wasm module. The loop itself is wasm,
// from `build/decoder.wat`, because it runs only once and would be over before JavaScript had been optimised.
import decoderBytes from "./wasm/decoder.js";

export interface EncodedWasm {
  /** The symbols of the bytes 0 to 255, in that order. A symbol is one character, which may follow a `}` or a `~`. */
  symbols: string;
  /** The symbol of each byte of the module. */
  text: string;
}

interface Decoder {
  memory: WebAssembly.Memory;
  decode(start: number, end: number): number;
}

const PAGE_BYTES = 65_536;
const ROW_BYTES = 128;
const TABLE_BYTES = 3 * ROW_BYTES;

let decoderModule: WebAssembly.Module | undefined;

export function decodeWasm({ symbols, text }: EncodedWasm): Uint8Array<ArrayBuffer> {
  decoderModule ??= new WebAssembly.Module(new Uint8Array(decoderBytes));
  // Each call has an instance of its own, so that its memory is freed with the result.
  const { memory, decode } = new WebAssembly.Instance(decoderModule).exports as unknown as Decoder;
  const textEnd = TABLE_BYTES + text.length;
  memory.grow(Math.ceil(textEnd / PAGE_BYTES));

  const bytes = new Uint8Array(memory.buffer);
  writeTable(symbols, bytes);
  new TextEncoder().encodeInto(text, bytes.subarray(TABLE_BYTES));
  return bytes.subarray(TABLE_BYTES, decode(TABLE_BYTES, textEnd));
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
