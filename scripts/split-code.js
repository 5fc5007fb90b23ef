// Splits a wasm module's code into streams, which `src/js/decode-wasm.ts` merges again. Opcodes, the indices of locals,
// constants and offsets each repeat in a way of their own, so gzip needs about a sixth less for them apart.

const HEADER_BYTES = 8;
const CODE_SECTION = 10;

// The decoder knows the stream of the opcodes by its number. Most other streams have the number of their opcode.
const OPCODES = 1;
const LOAD_OFFSETS = 2;
const STORE_OFFSETS = 3;
const LAST_OPCODE_WITH_A_STREAM = 0x42;

/**
 * Returns the stream of each of an instruction's operands. An operand ends at a byte below 128, as in LEB128.
 *
 * The rarer operands, and the start of each function, are taken for opcodes. That loses nothing, because the decoder
 * is mistaken in the same way.
 * @param {number} opcode
 * @returns {number[]}
 */
function operandStreams(opcode) {
  // The index in a `call` goes best with the opcodes that set up its arguments.
  if (opcode === 0x10) return [OPCODES];
  // A load or a store has an alignment, which its opcode nearly always implies, and an offset.
  if (opcode >= 0x28 && opcode <= 0x3e) return [opcode, opcode < 0x36 ? LOAD_OFFSETS : STORE_OFFSETS];
  // These are `br`, `br_if`, `local.get`, `local.set`, `local.tee`, `i32.const` and `i64.const`.
  return [0x0c, 0x0d, 0x20, 0x21, 0x22, 0x41, 0x42].includes(opcode) ? [opcode] : [];
}

/**
 * Returns a copy of the module in which the streams stand, one after another, in place of the code.
 * @param {Uint8Array} module
 * @returns {{ bytes: Uint8Array, code?: import("../src/js/decode-wasm.js").CodeStreams }}
 */
export function splitCode(module) {
  const section = findCode(module);
  if (!section) return { bytes: module };
  const operands = Array.from({ length: LAST_OPCODE_WITH_A_STREAM + 1 }, (_, opcode) => operandStreams(opcode));
  const streams = operands.map(() => /** @type {number[]} */ ([]));

  /** @type {number[]} */
  let awaited = [];
  for (const byte of module.subarray(section.start, section.end)) {
    streams[awaited[0] ?? OPCODES]?.push(byte);
    if (awaited.length === 0) awaited = operands[byte] ?? [];
    else if (byte < 128) awaited = awaited.slice(1);
  }
  const bytes = Uint8Array.from(module);
  bytes.set(streams.flat(), section.start);
  return { bytes, code: { start: section.start, lengths: streams.map(({ length }) => length), operands } };
}

/**
 * Returns where the content of the code section lies. Each section has a byte for its kind, and then its size.
 * @param {Uint8Array} module
 */
function findCode(module) {
  let position = HEADER_BYTES;
  while (position < module.length) {
    const kind = module[position++];
    let size = 0;
    for (let worth = 1, hasMore = true; hasMore; worth *= 128) {
      const byte = module[position++] ?? 0;
      size += (byte % 128) * worth;
      hasMore = byte >= 128;
    }
    if (kind === CODE_SECTION) return { start: position, end: position + size };
    position += size;
  }
  return undefined;
}
