// `types`, with the compiler as the judge of what it prints.
import assert from "node:assert/strict";
import { test } from "node:test";
import { descriptorAt, indexAt } from "../behaviour/fixtures.js";
import { entry } from "../behaviour/server/fixtures.js";
import { compile, consumer, run } from "../harness/command.js";
import { serve } from "../harness/serve.js";

const input = (name, type, schema, required = true) => ({ name, type, description: "", required, schema });
const giving = (schema, content_type = "application/json") => ({ inputs: [], output: { content_type, schema } });
const object = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });
const [STRING, NUMBER] = [{ type: "string" }, { type: "number" }];

/** Serves a descriptor for each member, so that it can hold what our own provider would refuse. */
async function typesOf(skills) {
  const server = await serve(({ url }) => {
    const id = decodeURIComponent(new URL(url).pathname.replace("/skills/", ""));
    if (url.includes(".well-known")) {
      return Response.json({ ...indexAt(origin), skills: Object.keys(skills).map((one) => entry(origin, one)) });
    }
    return skills[id] ? Response.json(descriptorAt(origin, { id, ...skills[id] })) : new Response("", { status: 404 });
  });
  const { origin } = server;
  const printed = await run(["types", origin]);
  assert.equal(printed.code, 0, printed.stderr);
  consumer.write("skills.ts", printed.stdout);
  return printed;
}

function check(statements) {
  consumer.write(
    "program.ts",
    `import { connect } from "skill-sharing";
    import type { Skills } from "./skills.js";
    type Same<A, B> = [A, B] extends [B, A] ? (0 extends 1 & A ? false : true) : false;
    declare function gives<Id extends keyof Skills, Expected>(same: Same<Skills[Id]["output"], Expected>): void;
    const { invoke } = await connect<Skills>("example.com");
    ${statements.replaceAll("WRONG ", "// @ts-expect-error\n")}`,
  );
  return compile("--noEmit", "--strict", "--exactOptionalPropertyTypes", "--module", "nodenext", "program.ts");
}

test("the compiler takes right calls, and refuses wrong ones", async () => {
  const node = object({ name: STRING, children: { type: "array", items: { $ref: "#/$defs/node" } } }, ["name"]);
  const pet = (kind, more) => object({ kind: { const: kind }, ...more });
  const json = { anyOf: [NUMBER, { type: "array", items: { $ref: "#" } }, { additionalProperties: { $ref: "#" } }] };
  const { stdout, stderr } = await typesOf({
    "a.order": {
      description: "Prices an order",
      inputs: [
        { ...input("sku", "string"), description: "The product" },
        input("count", "integer", { minimum: 1 }, false),
        input("size", "string", { enum: ["s", "m", 3, null] }, false),
        input("note", "string", { type: ["string", "null"] }, false),
        input("code", "string", { anyOf: [STRING, { type: "integer" }] }, false),
        input("old", "string", { type: "string", nullable: true }, false),
        input("narrow", "string", { anyOf: [{ const: "a" }, { const: 1 }] }, false),
        input("tags", "array", { items: STRING }, false),
        input("prices", "object", { additionalProperties: NUMBER }, false),
        input("at", "array", { prefixItems: [NUMBER, NUMBER, STRING], minItems: 2, items: false }, false),
        input("tree", "object", { $ref: "#/$defs/node", $defs: { node } }, false),
        input("list", "object", object({ next: { $ref: "#" }, value: NUMBER }, ["value"]), false),
      ],
      output: { content_type: "application/json; charset=utf-8", schema: object({ total: NUMBER }) },
    },
    "a.pet": giving({ oneOf: [pet("cat", { lives: NUMBER }), pet("dog", { tricks: { type: "array" } })] }),
    "a.both": giving({ type: ["object", "null"], allOf: [{ properties: { a: STRING } }, { required: ["a"] }] }),
    "a.json": giving(json),
    "a.draft7": giving({
      $schema: "http://json-schema.org/draft-07/schema#",
      type: "array",
      items: [{ $ref: "#word" }],
      additionalItems: NUMBER,
      minItems: 1,
      definitions: { word: { $id: "#word", type: "string" } },
    }),
    "a.open": giving({ ...object({ id: NUMBER }), additionalProperties: STRING }),
    "a.constant": giving({ enum: [{ a: [1] }, false, -1.5] }),
    "a.any": giving(undefined),
    "a.csv": giving(undefined, "Text/CSV"),
    "a.pdf": giving(undefined, "application/pdf"),
    "a.svg": giving(undefined, "image/svg+xml"),
  });
  assert.equal(stderr, "");
  assert.match(stdout, /\/\*\* Prices an order \*\/\n {2}"a.order": {\n {4}input: {\n {6}\/\*\* The product \*\/\n/);
  const errors = await check(`
    const sku = "A1";
    const total: number = (await invoke("a.order", { sku })).output.total;
    await invoke("a.order", { sku, count: undefined, size: "m", note: null, code: 7, old: null, narrow: "a" });
    await invoke("a.order", { sku, tags: ["a"] as const, prices: { a: 1 }, at: [1, 2] });
    await invoke("a.order", { sku, tree: { name: "a", children: [{ name: "b" }] }, list: { value: 1, next: { value: 2 } } });
    await invoke("a.any");
    WRONG await invoke("a.absent");
    WRONG await invoke("a.order", {});
    WRONG await invoke("a.order", { sku: 1 });
    WRONG await invoke("a.order", { sku, cuont: 1 });
    WRONG await invoke("a.order", { sku, size: "l" });
    WRONG await invoke("a.order", { sku, size: 3 });
    WRONG await invoke("a.order", { sku, code: true });
    WRONG await invoke("a.order", { sku, narrow: 1 });
    WRONG await invoke("a.order", { sku, tags: [1] });
    WRONG await invoke("a.order", { sku, prices: { a: "1" } });
    WRONG await invoke("a.order", { sku, at: [1] });
    WRONG await invoke("a.order", { sku, at: [1, 2, "a", 4] });
    WRONG await invoke("a.order", { sku, tree: { name: "a", children: [{ name: 1 }] } });
    WRONG await invoke("a.order", { sku, list: { value: 1, next: {} } });
    WRONG await invoke("a.any", { sku });
    type Json = number | Json[] | { [key: string]: Json };
    gives<"a.pet", { kind: "cat"; lives: number } | { kind: "dog"; tricks: unknown[] }>(true);
    gives<"a.both", { a: string } | null>(true);
    gives<"a.json", Json>(true);
    gives<"a.draft7", [string, ...number[]]>(true);
    gives<"a.open", { id: number; [key: string]: unknown }>(true);
    gives<"a.constant", { a: [1] } | false | -1.5>(true);
    gives<"a.any", unknown>(true);
    gives<"a.csv", string>(true);
    gives<"a.pdf", Uint8Array>(true);
    gives<"a.svg", Uint8Array | string>(true);
    WRONG gives<"a.csv", number>(true);`);
  assert.equal(errors, "");
});

test("a stranger's text stays text", async () => {
  const nasty = "*/ export const x = 1; /* \"'`${a}\\\n\r\u2028\x1b]0;x\x07\x9b\u202e\n@ts-expect-error";
  const names = [nasty, "__proto__", "new", "1", "a-b"];
  const $defs = { [nasty]: { description: nasty, const: nasty }, "": NUMBER, Skills: STRING };
  const references = Object.keys($defs).map((name) => ({
    $ref: `#/$defs/${encodeURIComponent(name.replaceAll("/", "~1"))}`,
  }));
  const { stdout } = await typesOf({
    [nasty]: {
      description: "@ts-expect-error",
      inputs: names.map((name) => ({ ...input(name, "string", { enum: [nasty] }), description: nasty })),
      output: { content_type: "application/json", description: nasty, schema: { anyOf: references, $defs } },
    },
    "a.1": giving({ anyOf: references, $defs }),
    "b.1": giving({ anyOf: references, $defs }),
  });
  assert.doesNotMatch(stdout, /(?!\n)[\p{Cc}\u202e\u2028]/u);
  const text = JSON.stringify(nasty);
  const errors = await check(`
    await invoke(${text}, { ${names.map((name) => `[${JSON.stringify(name)}]: ${text}`)} });
    WRONG (await import("./skills.js")).x;
    gives<${text} | "a.1" | "b.1", string | number>(true);`);
  assert.equal(errors, "");
});

test("a schema that has no type costs only itself, and no reference is fetched or read", async () => {
  const elsewhere = await serve(() => Response.json(NUMBER));
  consumer.write("number.json", JSON.stringify(NUMBER));
  const table = (length, define) => Object.fromEntries(Array.from({ length }, (_, at) => [`d${at}`, define(at)]));
  const next = (at) => ({ $ref: `#/$defs/d${at + 1}` });
  const chain = (length, define) =>
    giving({ ...next(-1), $defs: { ...table(length, define), [`d${length}`]: STRING } });
  const either = (at) => ({ anyOf: [object({ [`a${at}`]: STRING }), object({ [`b${at}`]: STRING })] });
  const outside = { a: { $ref: `${elsewhere.origin}/n` }, b: { $ref: "number.json" }, c: STRING };
  const { stdout, stderr } = await typesOf({
    "a.outside": giving(object({ ...outside, d: { $ref: `file://${consumer.file("number.json")}` } })),
    "a.loop": { inputs: [input("n", "number", { anyOf: [NUMBER, { $ref: "#" }] })] },
    "a.long": chain(5000, next),
    "a.doubling": chain(60, (at) => object({ a: next(at), b: next(at) })),
    "a.product": giving({ allOf: Object.values(table(30, either)) }),
    "a.tuple": giving({ prefixItems: Array(20_000).fill(true) }),
    "a.uri": giving({ $ref: "#/%" }),
    "a.invalid": { access: "open" },
    "a.gone": undefined,
    "a.fine": giving(STRING),
  });
  assert.equal(elsewhere.requests.length, 0);
  assert.ok(stdout.length < 20_000, `${stdout.length}`);
  const named = [...stderr.matchAll(/^(?:warning|rejected|skipped): (a\.\w+)/gm)].map(([, id]) => id.slice(2));
  assert.deepEqual(named, ["invalid", "gone", "outside", "loop", "long", "product", "tuple", "uri"]);
  const errors = await check(`
    gives<"a.outside", { a: unknown; b: unknown; c: string; d: unknown }>(true);
    gives<"a.fine", string>(true);
    (await invoke("a.doubling")).output.a.b.a;
    await invoke("a.loop", { n: 1 });
    WRONG await invoke("a.loop", { n: "1" });`);
  assert.equal(errors, "");
});

test("a descriptor's file gives a type too, and a provider with no skill gives none", async () => {
  consumer.write("one.json", `\ufeff${JSON.stringify(descriptorAt("https://a.example", { id: "a.one" }))}`);
  assert.match((await run(["types", "one.json"])).stdout, /"a.one": {/);
  const { origin } = await serve(() => Response.json({ ...indexAt(origin), skills: [] }));
  const { code, stdout, stderr } = await run(["types", origin]);
  assert.deepEqual([code, stdout], [1, ""]);
  assert.match(stderr, /lists no usable skill/);
});
