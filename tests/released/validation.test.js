// The functions that check documents and inputs, and send nothing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertHas, assertLists } from "./support/assertions.js";
import { descriptor, endpoint, entry, inSignedEdition, index, input } from "./support/documents.js";
import { load } from "./support/installed.js";

const {
  checkSchemas,
  inputSchema,
  isCompatible,
  parseDescriptor,
  serializeDescriptor,
  validateDescriptor,
  validateIndex,
  validateInputs,
} = await load("skill-sharing");

const encode = (text) => new TextEncoder().encode(text);
const withSchema = (type, schema, more) => descriptor({ inputs: [input("value", type, { schema, ...more })] });

test("a document may be a value, text or bytes, with or without a BOM", () => {
  for (const [validate, document] of [
    [validateDescriptor, descriptor()],
    [validateIndex, index()],
  ]) {
    const text = JSON.stringify(document, null, 2);
    for (const form of [document, text, `\ufeff${text.replaceAll("\n", "\r\n")}`, encode(text), encode(text).buffer]) {
      assertHas(validate(form), { valid: true, edition: "1.0.0", errors: [] });
      assert.ok(Array.isArray(validate(form).warnings));
    }
  }
});

test("a diagnostic says what is wrong, where it is in UTF-16 units, and how to fix it", () => {
  const text = JSON.stringify(descriptor({ name: "🙂", capability_type: "API" }), null, 2);
  const location = { line: 8, column: 22, offset: text.indexOf('"API"'), length: 5 };
  const expected = ["plugin", "api", "knowledge", "task"];
  assertHas(validateDescriptor(text), {
    valid: false,
    errors: [
      { code: "unknown-value", path: "/capability_type", message: /./, hint: /./, expected, actual: "API", location },
    ],
  });
});

test("the edition option holds a document to that edition", () => {
  for (const [validate, document] of [
    [validateDescriptor, descriptor()],
    [validateIndex, index()],
  ]) {
    const signed = inSignedEdition(document);
    assertHas(validate(signed), { valid: true, edition: "1.0" });
    assertHas(validate(signed, { edition: "1.0" }), { valid: true, edition: "1.0" });
    assertHas(validate(signed, { edition: "1.0.0" }), { valid: false, edition: "1.0.0" });
    assertHas(validate(document, { edition: "1.0" }), { valid: false, edition: "1.0" });
    assert.throws(() => validate(document, { edition: "first" }), TypeError);
  }
});

test("each kind of error keeps its code and path", () => {
  const twice = [input("a", "string"), input("a", "string")];
  const badFayId = { protocol: { version: "1.0" }, provider: { name: "A", url: "https://a.example", fay_id: "A" } };
  for (const [code, path, document] of [
    ["not-json", "", "{ nope"],
    ["not-utf8", "", Uint8Array.of(0x22, 0xe9, 0x22)],
    ["html-page", "", "<!doctype html><html></html>"],
    ["too-deep", "", "[".repeat(10_000) + "]".repeat(10_000)],
    ["wrong-document", "", index()],
    ["missing-member", "/endpoint", descriptor({ endpoint: undefined })],
    ["unknown-member", "/colour", descriptor({ colour: "red" })],
    ["wrong-type", "/name", descriptor({ name: 1 })],
    ["wrong-type", "/documentation_url", descriptor({ documentation_url: null })],
    ["empty-string", "/name", descriptor({ name: "" })],
    ["too-small", "/endpoint/timeout_ms", descriptor({ endpoint: endpoint({ timeout_ms: 0 }) })],
    ["invalid-version", "/version", descriptor({ version: "1.2" })],
    ["invalid-date", "/created_at", descriptor({ created_at: "2026-02-30T00:00:00Z" })],
    ["invalid-url", "/endpoint/url", descriptor({ endpoint: endpoint({ url: "/call" }) })],
    ["invalid-header-name", "/auth/header", descriptor({ auth: { type: "api_key", header: "a b" } })],
    ["invalid-protocol-version", "/protocol/version", descriptor({ protocol: { version: "one" } })],
    ["incompatible-version", "/protocol/version", descriptor({ protocol: { version: "2.0.0" } })],
    ["invalid-format", "/provider/fay_id", descriptor(badFayId)],
    ["repeated-name", "/inputs/1/name", descriptor({ inputs: twice })],
  ]) {
    const verdict = validateDescriptor(document);
    assert.equal(verdict.valid, false, code);
    assertLists(verdict.errors, { code, path });
  }
  assertLists(validateIndex(index([entry(), entry()])).errors, { code: "repeated-id", path: "/skills/1/id" });
});

test("each kind of warning keeps its code, and leaves the document valid", () => {
  for (const [code, document] of [
    ["repeated-member", JSON.stringify(descriptor()).replace("{", '{"name":"First",')],
    ["missing-proof", inSignedEdition(descriptor())],
    ["draft-protocol-version", descriptor({ protocol: { version: "0.3.0" } })],
    ["unknown-member", descriptor({ protocol: { version: "1.99.0" }, colour: "red" })],
    ["unqualified-id", descriptor({ id: "shout" })],
    ["missing-placeholder", descriptor({ endpoint: endpoint({ status_url: "https://a.example/status" }) })],
    ["plain-http", descriptor({}, "http://a.example")],
    ["password-in-url", descriptor({ documentation_url: "https://user:word@a.example/" })],
    ["wrong-default", descriptor({ inputs: [input("count", "integer", { default: "3" })] })],
    ["access-without-auth", descriptor({ access: "restricted" })],
    ["missing-custom-auth", descriptor({ auth: { type: "custom" } })],
    ["malformed-keyword", withSchema("integer", { minimum: "one" })],
  ]) {
    const verdict = validateDescriptor(document);
    assert.equal(verdict.valid, true, code);
    assertLists(verdict.warnings, { code });
  }
});

test("a verdict says when it lists only some of the problems", () => {
  assertHas(validateIndex(index(Array(2000).fill(1))), { valid: false, truncated: true });
});

test("parseDescriptor and serializeDescriptor go from text to a descriptor and back", () => {
  const text = JSON.stringify(descriptor(), null, 2);
  assert.deepEqual(parseDescriptor(text), descriptor());
  assert.deepEqual(parseDescriptor(encode(text)), descriptor());
  assert.equal(serializeDescriptor(descriptor()), text);
  assert.equal(JSON.parse(serializeDescriptor(descriptor({ colour: "red" }))).colour, "red");
  for (const strict of [parseDescriptor, serializeDescriptor, inputSchema]) {
    const refusal = { name: "SkillError", code: "VALIDATION_ERROR", reason: "invalid-document" };
    assert.throws(() => strict(descriptor({ endpoint: undefined })), refusal);
  }
});

test("isCompatible accepts major 1 and the drafts", () => {
  for (const version of ["1.0.0", "1.0", "1.4.2", "1.1", "0.3.0"]) assert.equal(isCompatible(version), true, version);
  for (const version of ["2.0.0", "0.9", "one", ""]) assert.equal(isCompatible(version), false, version);
});

test("validateInputs checks names and types", async () => {
  assertHas(await validateInputs(descriptor(), { text: "hi" }), { valid: true, errors: [] });
  for (const [code, path, inputs] of [
    ["missing-input", "/text", undefined],
    ["unknown-input", "/colour", { text: "hi", colour: "red" }],
    ["wrong-type", "/text", { text: 1 }],
  ]) {
    assertHas(await validateInputs(descriptor(), inputs), { valid: false, errors: [{ code, path }] });
  }
  assertLists((await validateInputs(descriptor({ endpoint: undefined }), {})).errors, { path: "/endpoint" });
});

test("validateInputs applies embedded schemas, and loads the engine when one needs it", async () => {
  const positives = { $defs: { positive: { minimum: 1 } }, items: { $ref: "#/$defs/positive" } };
  const draft7 = { $schema: "http://json-schema.org/draft-07/schema#", items: [{ type: "string" }] };
  for (const [code, path, type, schema, good, bad] of [
    ["too-small", "/value", "integer", { minimum: 1 }, 1, 0],
    ["too-big", "/value", "number", { maximum: 1.5 }, 1.5, 2],
    ["too-short", "/value", "string", { minLength: 2 }, "ab", "a"],
    ["too-long", "/value", "array", { maxItems: 1 }, [1], [1, 2]],
    ["unknown-value", "/value", "string", { enum: ["a"] }, "a", "b"],
    ["missing-member", "/value/a", "object", { required: ["a"] }, { a: 1 }, {}],
    ["unknown-member", "/value/a", "object", { additionalProperties: false }, {}, { a: 1 }],
    ["forbidden-value", "/value/a", "object", { properties: { a: false } }, {}, { a: 1 }],
    ["pattern-mismatch", "/value", "string", { pattern: "^[a-z]+$" }, "abc", "ABC"],
    ["schema-mismatch", "/value", "integer", { anyOf: [{ maximum: 1 }, { minimum: 9 }] }, 9, 5],
    ["too-small", "/value/1", "array", positives, [1, 2], [1, 0]],
    ["wrong-type", "/value/0", "array", draft7, ["a", 1], [1, "a"]],
  ]) {
    assertHas(await validateInputs(withSchema(type, schema), { value: good }), { valid: true });
    assertLists((await validateInputs(withSchema(type, schema), { value: bad })).errors, { code, path });
  }
});

test("checkSchemas finds a schema that cannot be used, which a call only skips", async () => {
  assertHas(await checkSchemas(withSchema("string", { pattern: "^a" }, { default: "a" })), { valid: true, errors: [] });
  assertHas(await checkSchemas(withSchema("string", { pattern: "^a" }, { default: "b" })), { valid: false });
  assertLists((await checkSchemas(withSchema("integer", { minimum: "one" }))).errors, { code: "malformed-keyword" });

  const dangling = withSchema("string", { $ref: "#/$defs/absent" });
  assertLists((await checkSchemas(dangling)).errors, { code: "invalid-schema" });
  const verdict = await validateInputs(dangling, { value: "a" });
  assert.equal(verdict.valid, true);
  assertLists(verdict.warnings, { code: "schema-skipped" });
});

test("inputSchema describes all of a skill's inputs", () => {
  const count = input("count", "integer", { default: 3, schema: { minimum: 1 } });
  assertHas(inputSchema(descriptor({ inputs: [input("text", "string", { required: true }), count] })), {
    type: "object",
    properties: {
      text: { type: "string", description: "The text" },
      count: { type: "integer", description: "The count", default: 3, minimum: 1 },
    },
    required: ["text"],
    additionalProperties: false,
  });
});
