// The text that carries each wasm module inside JavaScript.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { encodeWasm } from "../../scripts/encode-wasm.js";
import { createConsumer } from "../harness/consumer.js";

const SHIPPED = "node_modules/skill-sharing/dist/js";
/** Matches what a bundler would escape, what depends on a charset, and what could end an HTML script. */
const UNSAFE = /[^ -~]|["'`\\$<]/;

let consumer;
let decodeWasm;
before(async () => {
  consumer = await createConsumer();
  ({ decodeWasm } = await consumer.load(`${SHIPPED}/decode-wasm.js`));
});
after(() => consumer.remove());

/** Puts any bytes where a module has its code, between two other sections. */
function asCode(bytes) {
  const size = [128 + (bytes.length % 128), 128 + ((bytes.length >> 7) % 128), bytes.length >> 14];
  return Uint8Array.from([0, 97, 115, 109, 1, 0, 0, 0, 1, 1, 0, 10, ...size, ...bytes, 11, 2, 0x20, 0x41]);
}

function assertRoundTrip(code, label) {
  const bytes = asCode(code);
  const encoded = encodeWasm(bytes);
  assert.doesNotMatch(encoded.symbols + encoded.text, UNSAFE, label);
  assert.ok(Buffer.from(bytes).equals(decodeWasm(encoded)), label);
}

test("seeded bytes come back as they were, however unevenly they are spread", () => {
  for (let seed = 0; seed < 300; seed++) {
    const random = xoroshiro128plus(seed);
    const highest = uniformInt(random, 0, 255);
    const shift = uniformInt(random, 0, 255);
    const length = uniformInt(random, 0, 5000);
    const bytes = Uint8Array.from({ length }, () => uniformInt(random, 0, highest) + shift);
    assertRoundTrip(bytes, `seed ${seed}`);
  }
});

test("no bytes, every byte, and lengths around a page of the decoder's memory come back as they were", () => {
  assertRoundTrip(new Uint8Array(), "no bytes");
  const everyByte = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  assertRoundTrip(everyByte, "every byte");
  // The decoder needs 1,920 bytes for its tables, and twice the text's length.
  for (let length = 31_780; length < 31_810; length++) assertRoundTrip(new Uint8Array(length).fill(7), `${length}`);
});

for (const name of ["core", "engine", "provider", "registry"]) {
  test(`the inline ${name} is the module that Workers import, and gzips to less than 95% of it`, async () => {
    const wasm = readFileSync(consumer.file(`${SHIPPED}/wasm/${name}_bg.wasm`));
    const file = `${SHIPPED}/wasm/${name}-inline.js`;
    assert.ok(wasm.equals(decodeWasm((await consumer.load(file)).default)));
    const ratio = gzipSync(readFileSync(consumer.file(file))).length / gzipSync(wasm).length;
    assert.ok(ratio < 0.95, `${ratio}`);
  });
}
