// A value under the size limit is checked in full against an ordinary schema.
import assert from "node:assert/strict";
import { test } from "node:test";
import { invoke, validateInputs } from "skill-sharing";
import { createProvider } from "skill-sharing/provider";
import { z } from "zod";
import { PLAIN, WITH_REFERENCES, records } from "../../benches/schemas/records.js";
import { INPUTS, completed, constrained, descriptorAt } from "../behaviour/fixtures.js";

const BYTES = 8_300_000;

const summary = (diagnostics) => diagnostics.map(({ code, path }) => `${code} ${path}`);

async function problems(schema, value) {
  const { errors, warnings } = await validateInputs(constrained(schema, value), { value });
  return summary([...errors, ...warnings]);
}

test("a provider runs a call with megabytes of records, under either checker", async () => {
  for (const [schema, value] of [
    [PLAIN, records(7500)],
    [WITH_REFERENCES, records(20_000)],
  ]) {
    const { inputs } = constrained(schema, value);
    const skill = { id: "example.a.count-v1", name: "Count", description: "Counts", version: "1.0.0", inputs };
    const skills = [{ ...skill, capability_type: "api", run: (given) => given.value.length }];
    const provider = createProvider({ provider: { name: "Example" }, skills });
    const options = { fetch: (request) => provider.fetch(request), schemas: false };
    assert.equal((await invoke(`https://a.example/skills/${skill.id}`, { value }, options)).output, value.length);
  }
});

test("a fault in the last record of the largest output is found, under either checker", async () => {
  const value = records(37_000);
  value[36_999].age = -1;
  const fetch = () => Response.json(completed(value).json);
  for (const schema of [PLAIN, WITH_REFERENCES]) {
    const skill = descriptorAt("https://a.example", { output: { content_type: "application/json", schema } });
    assert.deepEqual(summary((await invoke(skill, INPUTS, { fetch })).warnings), ["too-small /output/36999/age"]);
  }
});

test("the values with the most parts fit the engine's memory and the budget", async () => {
  const nullable = { anyOf: [{ type: "integer", minimum: 0, maximum: 9 }, { type: "null" }] };
  assert.deepEqual(await problems({ items: nullable }, Array(BYTES / 2).fill(1)), []);
  const tree = { anyOf: [{ type: "string" }, { type: "array", items: { $ref: "#" } }] };
  assert.deepEqual(
    await problems(
      tree,
      Array.from({ length: BYTES / 5 }, () => [[]]),
    ),
    [],
  );
});

const listOf = (length, make) => Array.from({ length }, (_, index) => make(index));
const code = (index) => (36 + (index % 250)).toString(36);

test("a million items that must differ fit the engine's memory", async () => {
  assert.deepEqual(await problems({ uniqueItems: true }, listOf(1_180_000, Number)), []);
});

test("a long list is checked in full against a union of labelled constants", async () => {
  const countries = listOf(250, (index) => ({ const: code(index), title: "A country" }));
  const codes = listOf(200_000, code);
  assert.deepEqual(await problems({ items: { oneOf: countries } }, codes), []);
  const optional = { anyOf: [...countries, { type: "null" }] };
  assert.deepEqual(await problems({ items: optional }, [...codes, null, "?"]), ["schema-mismatch /value/200001"]);

  const people = listOf(100_000, (id) => ({ id, country: code(id) }));
  assert.deepEqual(await problems({ items: { properties: { country: { oneOf: countries } } } }, people), []);

  const levels = listOf(20, (level) => ({ type: "integer", enum: [level], description: "A level" }));
  const readings = listOf(300_000, (index) => index % 20);
  assert.deepEqual(await problems({ items: { oneOf: levels } }, readings), []);
});

test("a value is not decoded or searched again for each branch that reads it", async () => {
  const strings = listOf(250, (index) => ({ const: `\n${code(index)}`, minLength: 1 }));
  const escaped = listOf(8000, (index) => `\n${code(index)}`);
  assert.deepEqual(await problems({ items: { oneOf: strings } }, escaped), []);

  const ranges = listOf(250, (index) => ({ minimum: index, exclusiveMaximum: index + 1 }));
  const fractions = listOf(4000, (index) => (index % 250) + 0.5);
  assert.deepEqual(await problems({ items: { oneOf: ranges } }, fractions), []);

  const required = listOf(10_000, (index) => `m${index}`);
  const wide = Object.fromEntries(required.map((name) => [name, 1]));
  assert.deepEqual(await problems({ dependentRequired: { m0: required } }, wide), []);
});

test("a value of some kilobytes is checked against a thousand branches on each of its parts", async () => {
  const allOf = listOf(1000, () => ({ items: { type: "integer" } }));
  assert.deepEqual(await problems({ allOf }, Array(10_000).fill(1)), []);
});

test("a long string is matched to its end, also by a pattern that repeats a group", async () => {
  const base64 = "QUJD".repeat(1_250_000);
  for (const pattern of ["^[A-Za-z0-9+/]*={0,2}$", z.toJSONSchema(z.base64()).pattern]) {
    assert.deepEqual(await problems({ pattern }, base64), []);
    assert.deepEqual(await problems({ pattern }, `${base64}!`), ["pattern-mismatch /value"]);
  }
});

test("a pattern that repeats a group takes linear time with each kind of Unicode property", async () => {
  for (const property of [
    "Ll",
    "General_Category=Letter",
    "Script=Latin",
    "scx=Latn",
    "Alphabetic",
    "ID_Start",
    "Any",
  ]) {
    const schema = { pattern: String.raw`^(\p{${property}}+ ?)+!$` };
    assert.deepEqual(await problems(schema, `${"a".repeat(100)}!`), [], property);
    assert.deepEqual(await problems(schema, "a".repeat(100)), ["pattern-mismatch /value"], property);
  }
});

test("each of hundreds of inputs is checked against its pattern", async () => {
  const schema = z.toJSONSchema(z.uuid());
  const names = Array.from({ length: 300 }, (_, index) => `id${index}`);
  const inputs = names.map((name) => ({ name, type: "string", description: "", required: true, schema }));
  const values = Object.fromEntries(names.map((name) => [name, "8f14e45f-ceea-467f-a0e6-7b1d5c2a9c3b"]));
  const verdict = await validateInputs(descriptorAt("https://a.example", { inputs }), { ...values, id299: "7" });
  assert.deepEqual(summary([...verdict.errors, ...verdict.warnings]), ["pattern-mismatch /id299"]);
});
