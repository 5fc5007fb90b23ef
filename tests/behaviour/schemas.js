import { expect } from "chai";
import { checkSchemas, inputSchema, invoke, validateInputs } from "skill-sharing";
import { createProvider } from "skill-sharing/provider";
import { INPUTS, completed, constrained, descriptorAt, fails, fakeFetch } from "./fixtures.js";
import { ID, ORIGIN, shout } from "./server/fixtures.js";

const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
const BACKTRACKING = String.raw`^(a|a?)+\1(?=b)$`;
const PAIR = [{ type: "string" }, { type: "integer" }];

const summary = (diagnostics) => diagnostics.map(({ code, path }) => `${code} ${path}`);
const answering = (output) => fakeFetch(() => Response.json(completed(output).json));

/** Warnings count too, so that a schema that was skipped cannot pass for one that was met. */
async function problems(schema, value) {
  const { errors, warnings } = await validateInputs(constrained(schema, value), { value });
  return summary([...errors, ...warnings]);
}

/** Each of `length` definitions is what `link` makes of a reference to the next. */
function chain(length, link, last = { type: "string" }) {
  const links = Array.from({ length }, (_, index) => [`d${index}`, link({ $ref: `#/$defs/d${index + 1}` })]);
  return { $ref: "#/$defs/d0", $defs: { ...Object.fromEntries(links), [`d${length}`]: last } };
}

const doubling = (keyword) => chain(40, (next) => ({ [keyword]: [next, next] }));

async function expectNextCheckToWork() {
  expect(await problems({ pattern: "^a$" }, "a")).to.eql([]);
  expect(await problems({ pattern: "^a$" }, "b")).to.eql(["pattern-mismatch /value"]);
}

export default {
  async "a fetched descriptor's schema stops a bad call and lets a good one through"({ serve }) {
    const inputs = constrained({ pattern: "^[a-z]+$" }, "").inputs;
    const routes = { "GET /skill.json": { json: descriptorAt("$ORIGIN", { inputs }) }, "POST /call": completed("Hi") };
    const server = await serve(routes);
    const call = (value) => invoke(`${server.origin}/skill.json`, { value });
    const error = await fails(call("A1"), "VALIDATION_ERROR", "invalid-inputs");
    expect(summary(error.details)).to.eql(["pattern-mismatch /value"]);
    expect(await call("abc")).to.deep.include({ output: "Hi", warnings: [] });
    expect((await server.requests()).filter(({ method }) => method === "POST")).to.have.length(1);
  },

  async "schemas: false sends what a schema refuses, but still checks its type"() {
    const [skill, options] = [constrained({ maxLength: 1 }, ""), { fetch: answering("Hi"), schemas: false }];
    expect((await invoke(skill, { value: "long" }, options)).output).to.equal("Hi");
    await fails(invoke(skill, { value: 1 }, options), "VALIDATION_ERROR", "invalid-inputs");
  },

  async "a null that a schema names reaches run, and any other takes the default"() {
    const input = (name, required, schema) => ({
      name,
      type: "string",
      description: "",
      required,
      default: "-",
      schema,
    });
    const inputs = [
      input("phone", false, { type: ["string", "null"] }),
      input("fax", true, { anyOf: [{ type: "string" }, { type: "null" }] }),
      input("name", false, { minLength: 1 }),
      {
        ...input("home", true, { properties: { zip: { type: "string", nullable: true } } }),
        type: "object",
        default: {},
      },
    ];
    const skills = [{ ...shout(), inputs, output: undefined, run: (given) => given }];
    const provider = createProvider({ provider: { name: "Example" }, skills });
    const given = { phone: null, fax: null, name: null, home: { zip: null } };
    const { output } = await invoke(`${ORIGIN}/skills/${ID}`, given, { fetch: (request) => provider.fetch(request) });
    expect(output).to.eql({ ...given, name: "-" });
  },

  async "an output that breaks its schema is given with a warning"() {
    const output = { content_type: "application/json", schema: { items: { multipleOf: 2 } } };
    const result = await invoke(descriptorAt("https://a.example", { output }), INPUTS, { fetch: answering([2, 3]) });
    expect([result.output, summary(result.warnings)]).to.eql([[2, 3], ["schema-mismatch /output/1"]]);
  },

  async "the core and the engine word a problem alike"() {
    const properties = { size: { maximum: 3 }, mode: { enum: ["fast", "slow"] }, name: {} };
    const plain = { properties, required: ["name"], additionalProperties: false };
    const value = { size: 4, mode: "Fast", nmae: "x" };
    const verdict = (schema) => validateInputs(constrained(schema, value), { value });
    expect((await verdict(plain)).errors).to.have.length(4);
    expect(await verdict({ ...plain, allOf: [true] })).to.eql(await verdict(plain));
  },

  async "a tuple is read as its draft writes it"() {
    for (const schema of [{ $schema: DRAFT_7, items: PAIR }, { prefixItems: PAIR }]) {
      expect(await problems(schema, ["a", 1])).to.eql([]);
      expect(await problems(schema, [1, "a"])).to.eql(["wrong-type /value/0", "wrong-type /value/1"]);
    }
  },

  async "checkSchemas names the fix for a list in items, and where it stands"() {
    const text = JSON.stringify(constrained({ items: PAIR }, []));
    const { valid, errors } = await checkSchemas(text);
    expect([valid, summary(errors)]).to.eql([false, ["malformed-keyword /inputs/0/schema/items"]]);
    expect(errors[0].hint).to.include("prefixItems").and.include(DRAFT_7);
    expect(errors[0].location.offset).to.equal(text.indexOf(JSON.stringify(PAIR)));
  },

  async "patterns mean what they do in JavaScript"() {
    for (const [{ source: pattern }, good, bad] of [
      [/^[a-z[\]]+$/, "a[b]", "A"],
      [/^\p{L}+$/u, "é", "1"],
      [/^\d$/, "4", "৪"],
      [{ source: String.raw`^id\:\d+$` }, "id:7", "id7"],
      [{ source: String.raw`^\<[a-z]+\>$` }, "<a>", "a"],
      [/^[\w-.]+$/, "a-b.c", "a b"],
      [/^{[a-z]+}$/, "{a}", "a"],
      [/^(?:[\x20-\ud7ff]|\ud83d\ude00)*$/u, "a😀", "\n"],
      [/(?<=\1(a|b))c/, "aac", "abc"],
      [/^(?:(a)|b)+\1$/, "ab", "aba"],
      [{ source: String.raw`^(a+\1)ab$` }, "aaab", "ab"],
    ]) {
      expect(await problems({ pattern }, good), pattern).to.eql([]);
      expect(await problems({ pattern }, bad), pattern).to.eql(["pattern-mismatch /value"]);
    }
  },

  async "a pattern that the engine cannot compile does not stop the call"() {
    const skill = constrained({ pattern: "(?P<name>a)" }, "");
    const { output, warnings } = await invoke(skill, { value: "a" }, { fetch: answering("Hi") });
    expect([output, summary(warnings)]).to.eql(["Hi", ["schema-skipped /value"]]);
    expect(summary((await checkSchemas(skill)).errors)).to.eql(["invalid-schema /inputs/0/schema/pattern"]);
  },

  async "a pattern that backtracks elsewhere refuses its bait"() {
    for (const length of [28, 10_000]) {
      expect(await problems({ pattern: "^(a+)+$" }, `${"a".repeat(length)}!`)).to.eql(["pattern-mismatch /value"]);
    }
  },

  async "a pattern that backtracks here too is cut off"() {
    const found = await problems({ pattern: BACKTRACKING }, "a".repeat(60));
    expect(found).to.eql(["schema-skipped /value"]);
    await expectNextCheckToWork();
  },

  async "references that multiply are cut off"() {
    for (const keyword of ["allOf", "anyOf", "oneOf"]) {
      const { errors } = await checkSchemas(constrained(doubling(keyword), ""));
      expect(summary(errors), keyword).to.eql(["costly-schema /inputs/0/schema"]);
    }
    // The verdict is quick to reach. It is the search for the fault that multiplies.
    expect(await problems(doubling("oneOf"), "a")).to.eql(["schema-mismatch /value"]);
    expect(await problems(doubling("anyOf"), 1)).to.eql(["schema-mismatch /value"]);
    const { errors, truncated } = await validateInputs(constrained(doubling("allOf"), 1), { value: 1 });
    expect([summary(errors), truncated]).to.eql([["wrong-type /value"], true]);
    await expectNextCheckToWork();
  },

  async "a loop of references gets an answer"() {
    expect(await problems({ $ref: "#" }, "a")).to.eql([]);
    const loop = chain(2, (next) => ({ ...next, minLength: 2 }), { $ref: "#/$defs/d0" });
    expect(new Set(await problems(loop, "a"))).to.eql(new Set(["too-short /value"]));
    await expectNextCheckToWork();
  },

  async "a long chain of references is followed, and an endless one is cut off"() {
    const following = (length) => problems(chain(length, Object), 1);
    expect(await following(200)).to.eql(["wrong-type /value"]);
    expect(await following(20_000)).to.eql(["schema-skipped /value"]);
    await expectNextCheckToWork();
  },

  async "a hostile schema does not keep the other inputs from being checked"() {
    const hostile = constrained({ pattern: BACKTRACKING }, "");
    hostile.inputs.push({ ...hostile.inputs[0], name: "other", schema: { pattern: "^a$" } });
    const { errors, warnings } = await validateInputs(hostile, { value: "a".repeat(60), other: "b" });
    expect([summary(errors), summary(warnings)]).to.eql([["pattern-mismatch /other"], ["schema-skipped /value"]]);
  },

  async "what a large value's check leaves unspent does not go to a hostile schema"() {
    // This takes several times the shared budget, and far less than the large value's allowance.
    const slow = constrained({ pattern: String.raw`^(a|a)+\1(?=b)` }, "");
    slow.inputs.unshift({ ...slow.inputs[0], name: "large", schema: { minLength: 1 } });
    const { errors, warnings } = await validateInputs(slow, { large: "x".repeat(6e6), value: "a".repeat(17) });
    expect([summary(errors), summary(warnings)]).to.eql([[], ["schema-skipped /value"]]);
  },

  async "a reference to another address is not fetched"({ serve }) {
    const server = await serve({ "GET /schema.json": { json: false } });
    expect(await problems({ $ref: `${server.origin}/schema.json` }, "a")).to.eql(["schema-skipped /value"]);
    expect(await server.requests()).to.eql([]);
  },

  async "a bad descriptor or bad inputs are a verdict, not a rejection"() {
    const skill = descriptorAt("https://a.example");
    expect(summary((await checkSchemas("{")).errors)).to.eql(["not-json "]);
    expect((await validateInputs(undefined, INPUTS)).valid).to.equal(false);
    expect(summary((await validateInputs(skill, { text: 1n })).errors)).to.eql(["not-json /text"]);
    expect(summary((await validateInputs(skill)).errors)).to.eql(["missing-input /text"]);
  },

  "inputSchema describes the whole inputs object"() {
    const skill = descriptorAt("https://a.example");
    skill.inputs[0].schema = { minLength: 1 };
    expect(inputSchema(skill)).to.eql({
      type: "object",
      properties: {
        text: { type: "string", description: "What to shorten", minLength: 1 },
        sentences: { type: "integer", description: "How many to keep", default: 3 },
        style: { type: "object", description: "Free-form hints" },
      },
      required: ["text"],
      additionalProperties: false,
    });
    expect(() => inputSchema({})).to.throw("not valid");
  },
};
