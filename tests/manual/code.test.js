// Runs every JavaScript block of the manual, as it is written, on the installed tarball.
//
// Each file of expectations/ has, for each block of its pages in order, what the block takes as `given` and what `holds`
// once it has run. A block's own variables, and what it `printed` and `exported`, come as the argument of `holds`.
// A `fetch` in `given` replaces the hosts of world.js for that block.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { after, test } from "node:test";
import { format } from "node:util";
import { Miniflare } from "miniflare";
import { createConsumer } from "../harness/consumer.js";
import { GUIDES_AND_REFERENCE, blocksOf, textOf } from "./blocks.js";
import { API_KEY, createWorld } from "./world.js";

const consumer = await createConsumer();
const workerd = new Miniflare({ cf: false, modules: true, script: "export default {}", d1Databases: ["DB"] });
after(() => [consumer.remove(), workerd.dispose()]);

const [api, servers] = [await consumer.load(), await consumer.load("provider.js")];
const setting = { api, servers, consumer, DB: await workerd.getD1Database("DB") };
const expectations = {};
for (const file of readdirSync(new URL("expectations", import.meta.url))) {
  Object.assign(expectations, await (await import(`./expectations/${file}`)).default(setting));
}
const world = await createWorld(servers);
globalThis.fetch = world;
process.env.API_KEY = API_KEY;

async function run(t, code, { given, holds }) {
  const log = t.mock.method(console, "log", () => {});
  // A block that imports anything must import all that it uses.
  const names = { ...(!/^import /m.test(code) && { ...servers, ...api }), ...(await given?.()) };
  const file = `${t.name.replaceAll(/\W/g, "-")}.js`;
  Object.assign(globalThis, names);
  t.after(() => {
    for (const name of Object.keys(names)) delete globalThis[name];
    globalThis.fetch = world;
  });
  consumer.write(file, `${code}\nexport const read = (name) => eval(name);`);

  const { default: exported, read } = await consumer.load(file);
  const printed = log.mock.calls.map((call) => format(...call.arguments)).join("\n");
  const known = { code, exported, printed };
  await holds(new Proxy(known, { get: (_, name) => (name in known ? known[name] : read(name)) }));
}

for (const page of ["README.md", ...GUIDES_AND_REFERENCE]) {
  const [blocks, expected] = [blocksOf(page, "js"), expectations[page] ?? []];
  for (let index = 0; index < Math.max(blocks.length, expected.length); index++) {
    test(`${page}, block ${index + 1}`, (t) => {
      assert.ok(blocks[index] && expected[index], "Each block needs one entry in expectations/.");
      return run(t, blocks[index], expected[index]);
    });
  }
}

test("docs/api.md lists every entry of the package, and every export", async () => {
  const page = textOf("docs/api.md");
  const subpaths = Object.keys(JSON.parse(textOf("package.json")).exports).filter((one) => !one.endsWith(".json"));
  const missing = [];
  for (const [index, subpath] of subpaths.entries()) {
    const entry = `skill-sharing${subpath.slice(1)}`;
    consumer.write(`entry-${index}.js`, `export * from "${entry}";`);
    const names = [entry, ...Object.keys(await consumer.load(`entry-${index}.js`))];
    missing.push(...names.filter((name) => !new RegExp(`\`(await )?${name}[\`(]`).test(page)));
  }
  assert.deepEqual(missing, []);
});
