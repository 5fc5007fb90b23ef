// The package is not built with wasm-pack, but the core still can be.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";
import { encodeWasm } from "../../scripts/encode-wasm.js";
import { createConsumer } from "../harness/consumer.js";

const BUILT = "target/wasm-pack";

test("wasm-pack builds a core that runs under the shell, and is the size of the packed one", async (t) => {
  const consumer = await createConsumer();
  t.after(consumer.remove);
  await promisify(execFile)("npm", ["run", "build:wasm-pack"]);

  const shipped = consumer.file("node_modules/skill-sharing/dist/js/wasm");
  const wasm = readFileSync(`${BUILT}/core_bg.wasm`);
  // Only our own build takes the panics' messages out, which saves about 2%. Leaving wasm-opt out would add more.
  const ratio = readFileSync(`${shipped}/core_bg.wasm`).length / wasm.length;
  assert.ok(ratio > 0.965 && ratio < 1, `${ratio}`);

  cpSync(`${BUILT}/core.js`, `${shipped}/core.js`);
  writeFileSync(`${shipped}/core-inline.js`, `export default ${JSON.stringify(encodeWasm(wasm))};`);
  assert.match(await consumer.run("node", "examples/tour.js"), /Did you mean "POST"\?[^]*completed[^]*words: 9/);
});
