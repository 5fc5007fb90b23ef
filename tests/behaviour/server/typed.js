// Skills that are defined with Zod, Valibot and ArkType, in every runtime.
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import { expect } from "chai";
import { checkSchemas, invoke, validateDescriptor } from "skill-sharing";
import { SkillError, createProvider, defineSkill, memoryStore } from "skill-sharing/provider";
import * as v from "valibot";
import * as z from "zod";
import * as mini from "zod/mini";
import * as z3 from "zod/v3";
import { pause, rejection } from "../fixtures.js";
import { DAY_MS, ID, ORIGIN, authenticate, providing, shout } from "./fixtures.js";

const define = (changes) => defineSkill({ id: ID, description: "Shouts", run: (inputs) => inputs, ...changes });
const serving = (changes, options) => providing({}, { skills: [define(changes)], ...options });
const descriptorOf = async (provider) => (await provider.ask(provider.url)).body;
const refusals = ({ status, body }) => [status, ...body.error.details.map(({ path }) => path)];
const valibot = (entries) => toStandardJsonSchema(v.object(entries));

/** The same schemas in each library: a refinement, a transform with a default, a nullable, and an output that is changed. */
const ORDERS = {
  zod: {
    input: z.object({
      sku: z.string().refine((sku) => sku !== "gone"),
      cents: z
        .number()
        .prefault(1)
        .transform((euros) => euros * 100),
      note: z.string().min(1).nullable().optional(),
    }),
    output: z.object({ cents: z.number().transform(String) }),
  },
  valibot: {
    input: valibot({
      sku: v.pipe(
        v.string(),
        v.trim(),
        v.check((sku) => sku !== "gone"),
      ),
      cents: v.pipe(
        v.optional(v.number(), 1),
        v.transform((euros) => euros * 100),
      ),
      note: v.nullish(v.pipe(v.string(), v.minLength(1))),
    }),
    output: valibot({ cents: v.pipe(v.number(), v.transform(String)) }),
  },
  arktype: {
    input: type({
      sku: type("string").narrow((sku) => sku !== "gone"),
      cents: type("number")
        .pipe((euros) => euros * 100)
        .default(1),
      "note?": "string >= 1 | null",
    }),
    output: type({ "+": "delete", cents: type("number").pipe((cents) => String(cents)) }),
  },
};

// A Worker's global scope allows no timer, random value or I/O.
const atImport = Object.values(ORDERS).map((schemas) =>
  createProvider({ provider: { name: "Example" }, skills: [define(schemas)] }),
);

export default {
  async "a typed skill that was made at import applies its transforms and defaults once, and strips its output"() {
    for (const provider of atImport) {
      const call = (inputs) =>
        invoke(`${ORIGIN}/skills/${ID}`, inputs, { fetch: (request) => provider.fetch(request) });
      const results = [await call({ sku: "A1" }), await call({ sku: "A1", cents: 2, note: null })];
      expect(results.map(({ output, warnings }) => [output, warnings])).to.eql([
        [{ cents: "100" }, []],
        [{ cents: "200" }, []],
      ]);
    }
  },

  async "each library's schema becomes the same valid parameters"() {
    for (const schemas of Object.values(ORDERS)) {
      const descriptor = await descriptorOf(serving(schemas));
      const { sku, cents, note } = Object.fromEntries(descriptor.inputs.map((input) => [input.name, input]));
      expect(sku).to.eql({ name: "sku", type: "string", description: "", required: true });
      expect(cents).to.include({ type: "number", required: false }).and.not.to.have.property("default");
      expect(note.schema).to.eql({ type: ["string", "null"], minLength: 1 });
      expect(validateDescriptor(descriptor)).to.deep.include({ errors: [], warnings: [] });
      expect((await checkSchemas(descriptor)).errors).to.eql([]);
    }
  },

  async "each library's issues are a 400 that names the input"() {
    for (const schemas of Object.values(ORDERS)) {
      const { call } = serving(schemas);
      expect(refusals(await call({ inputs: { sku: "gone" } }))).to.eql([400, "/sku"]);
      expect(refusals(await call({ inputs: { sku: "A1", note: "" } }))).to.eql([400, "/note"]);
      expect((await call({ inputs: {} })).body.error.details[0]).to.include({ code: "missing-input", path: "/sku" });
      // Here null is not one of the input's types, so it means that the input is absent.
      expect((await call({ inputs: { sku: "A1", cents: null } })).body.output).to.eql({ cents: "100" });
    }
  },

  async "a recursive input is checked to any depth by the provider and by a consumer"() {
    const input = z.object({
      label: z.string().describe("What to show"),
      get children() {
        return z.array(input).default([]);
      },
    });
    const provider = serving({ input });
    const inputs = { label: "a", children: [{ label: "b", children: [{ label: 3 }] }] };
    expect((await descriptorOf(provider)).inputs[0].description).to.equal("What to show");
    expect(refusals(await provider.call({ inputs }))).to.eql([400, "/children/0/children/0/label"]);
    const error = await invoke(provider.url, inputs, { fetch: provider.fetch }).catch((thrown) => thrown);
    expect([error.reason, error.details[0].path]).to.eql(["invalid-inputs", "/children/0/children/0/label"]);
  },

  async "an async refinement runs once, and one that throws reaches only the operator"() {
    const seen = [];
    const isFree = async (name) => {
      seen.push(name);
      if (name === "crash") throw new Error("db.internal is down");
      return name !== "taken";
    };
    const schemas = [
      z.object({ name: z.string().refine(isFree, "That name is taken") }),
      toStandardJsonSchema(
        v.objectAsync({ name: v.pipeAsync(v.string(), v.checkAsync(isFree, "That name is taken")) }),
      ),
    ];
    for (const input of schemas) {
      const { call, errors } = serving({ input });
      expect((await call({ inputs: { name: "free" } })).body.output).to.eql({ name: "free" });
      expect((await call({ inputs: { name: "taken" } })).body.error.details[0].message).to.include("name is taken");
      const { status, body } = await call({ inputs: { name: "crash" } });
      expect([status >= 500, JSON.stringify(body).includes("db.internal"), errors.length]).to.eql([true, false, 1]);
      expect(seen.splice(0)).to.eql(["free", "taken", "crash"]);
    }
  },

  async "an output that does not fit goes to onError, and the caller learns nothing of it"() {
    const output = z.object({ hidden: z.array(z.number()) });
    const { call, errors } = serving({ output, run: () => ({ hidden: ["secret"] }) });
    const { body } = await call({ inputs: {} });
    expect(body.status).to.equal("failed");
    expect(JSON.stringify(body)).not.to.match(/hidden|secret/);
    expect(errors[0].message).to.include(ID).and.include("output.hidden.0: ");
  },

  async "a SkillError from a typed run still reaches the caller"() {
    const run = () => Promise.reject(new SkillError("PERMISSION_DENIED", "Not yours"));
    const { body } = await serving({ output: z.string(), run }).call({ inputs: {} });
    expect(body.error).to.eql({ code: "PERMISSION_DENIED", message: "Not yours" });
  },

  async "a deferred skill's output schema applies to complete, and not to run"() {
    const deferred = { output: ORDERS.zod.output, deferred: true, timeout_ms: DAY_MS, run: () => "queued" };
    const provider = serving(deferred, { store: memoryStore() });
    const id = (await provider.call({ inputs: {} })).body.execution_id;
    await provider.idle();
    expect(await provider.complete(id, { cents: 5, cost: 2 })).to.equal(true);
    expect([(await provider.poll(id)).body.output, provider.errors]).to.eql([{ cents: "5" }, []]);
  },

  async "a skill with no schemas takes no inputs, and gets its name, version and type"() {
    const provider = serving({ run: () => "pong" });
    const defaults = { name: "Shout", version: "1.0.0", capability_type: "api", access: "public", inputs: [] };
    expect(await descriptorOf(provider)).to.deep.include(defaults);
    expect((await provider.call({ inputs: {} })).body.output).to.equal("pong");
    expect(refusals(await provider.call({ inputs: { extra: 1 } }))).to.eql([400, "/extra"]);
    const ids = ["com.example.send-invoice-v2", "com.example.getUserName.v1.2", "ping", "a."];
    expect(ids.map((id) => define({ id, name: undefined }).name)).to.eql([
      "Send invoice",
      "Get user name",
      "Ping",
      "a.",
    ]);
    const own = { name: "Loud", version: "2.1.0", capability_type: "task", tags: ["text"] };
    expect(await descriptorOf(serving(own))).to.deep.include(own);
  },

  async "an output of nothing is allowed"() {
    for (const output of [z.void(), toStandardJsonSchema(v.void()), type("undefined")]) {
      const provider = serving({ output, run() {} });
      expect(await invoke(provider.url, {}, { fetch: provider.fetch })).to.deep.include({ warnings: [] });
    }
  },

  async "a typed skill with auth is restricted unless it says otherwise"() {
    const statusWith = async (changes, headers) =>
      (await serving(changes, { authenticate }).call({ inputs: {} }, headers)).status;
    const auth = { type: "api_key" };
    expect(await statusWith({ auth, access: undefined })).to.equal(401);
    expect(await statusWith({ auth }, { "X-API-Key": "ann" })).to.equal(200);
    expect(await statusWith({ auth, access: "public" })).to.equal(200);
    expect(await statusWith({ auth: { type: "none" } })).to.equal(200);
  },

  async "an output may be the descriptor's member, for a file or for text"() {
    for (const [content_type, run, expected] of [
      ["application/pdf", () => Uint8Array.of(1, 2), Uint8Array.of(1, 2)],
      ["text/csv", () => new Blob(["a,b"]), "a,b"],
      ["text/csv", () => "a,b", "a,b"],
    ]) {
      const { url, fetch } = serving({ output: { content_type }, run });
      expect((await invoke(url, {}, { fetch })).output).to.eql(expected);
    }
  },

  async "an instance of a class keeps its this, its private fields and its inherited members"() {
    class Guarded {
      get access() {
        return "private";
      }
    }
    class Counter extends Guarded {
      #count = 0;
      id = ID;
      description = "Counts";
      auth = { type: "api_key" };
      input = type({ by: "number" });
      run({ by }) {
        return (this.#count += by);
      }
    }
    const { call } = providing({}, { skills: [{ ...defineSkill(new Counter()) }], authenticate });
    const add = (by) => call({ inputs: { by } }, { "X-API-Key": "ann" });
    expect([(await add(2)).body.output, (await add(3)).body.output]).to.eql([2, 5]);
    expect((await call({ inputs: { by: 1 } })).status).to.equal(404);
  },

  async "an optional input may have the name of an object's method"() {
    const { call } = serving({ input: z.object({ constructor: z.string().optional(), "a/b c": z.int() }) });
    expect((await call({ inputs: { "a/b c": 1 } })).body.output).to.eql({ "a/b c": 1 });
    expect(refusals(await call({ inputs: { "a/b c": "1" } }))).to.eql([400, "/a~1b c"]);
  },

  "a type with no JSON form is refused at construction, with the skill and the place"() {
    const inList = [
      z.object({ items: z.array(z.object({ when: z.date() })) }),
      z.object({ items: z.array(z.object({ when: z.map(z.string(), z.int()).optional() })) }),
      z.object({ items: z.array(z.object({ when: z.literal(1n) })) }),
      valibot({ items: v.array(v.object({ when: v.nullable(v.date()) })) }),
      type({ items: type({ when: "Date" }).array() }),
      type({ items: type({ when: "Map | null" }).array() }),
      type({ items: type({ when: "bigint" }).array() }),
    ];
    for (const schema of inList) {
      for (const side of ["input", "output"]) {
        const message = new RegExp(`^The ${side} of the skill "${ID}".* ${side}\\.items\\[\\]\\.when .*no JSON form`);
        expect(() => define({ [side]: schema })).to.throw(TypeError, message);
      }
    }
    expect(
      define({ input: z.object({ when: z.iso.date().transform((text) => new Date(text)) }) }).inputs,
    ).to.have.length(1);
  },

  "a misused member gets a TypeError that says what to do"() {
    for (const [changes, advice] of [
      [{ input: v.object({}) }, "toStandardJsonSchema"],
      [{ output: v.string() }, "toStandardJsonSchema"],
      [{ input: z3.object({}) }, "Use Zod 4"],
      [{ input: mini.object({}) }, "Zod Mini"],
      [{ input: { sku: z.string() } }, "such as z.object"],
      [{ output: { type: "object" } }, "content_type"],
      [{ input: z.string() }, "must describe an object"],
      [{ input: z.record(z.string(), z.int()) }, "Put the record in a property"],
      [{ input: z.object({}), inputs: [] }, "Remove one"],
      [{ run: undefined }, "must be a function"],
    ]) {
      expect(() => define(changes))
        .to.throw(TypeError, advice)
        .with.property("message")
        .that.includes(ID);
    }
    expect(() => define({ id: undefined })).to.throw(TypeError, "id must be a string");
  },

  async "a skill that is defined from another keeps the checks that it does not replace"() {
    const first = define({
      input: z.object({ text: z.string().refine((text) => text !== "no") }),
      output: z.object({ name: z.string() }),
      run: () => ({ name: "Ann", password: "secret" }),
    });
    const copy = providing({}, { skills: [defineSkill({ ...first, version: "2.0.0" })] });
    expect((await copy.call()).body.output).to.eql({ name: "Ann" });
    expect((await copy.call({ inputs: { text: "no" } })).status).to.equal(400);

    const changes = { input: z.object({ text: z.string() }), output: { content_type: "text/plain" }, run: () => "Hi" };
    const changed = providing({}, { skills: [defineSkill({ ...first, ...changes })] });
    expect((await changed.call({ inputs: { text: "no" } })).body.output).to.equal("Hi");
  },

  async "a repeat of a key gets its execution, even if a refinement would now refuse its inputs"() {
    const names = new Set();
    const input = z.object({ text: z.string().refine((name) => !names.has(name)) });
    const { call } = serving({ input, run: ({ text }) => void names.add(text) }, { store: memoryStore() });
    const [first, repeat] = [await call({}, { "idempotency-key": "a" }), await call({}, { "idempotency-key": "a" })];
    expect([repeat.status, repeat.body.execution_id]).to.eql([202, first.body.execution_id]);
    expect([(await call({}, { "idempotency-key": "b" })).status, (await call()).status]).to.eql([400, 400]);
  },

  async "a process that lacks the skill cannot complete it past its output schema"() {
    const store = memoryStore();
    const output = z.object({ n: z.number() });
    const { call, get } = serving({ input: z.object({}), output, deferred: true, timeout_ms: DAY_MS }, { store });
    const id = (await call()).body.execution_id;
    const worker = createProvider({ provider: { name: "Worker" }, store, skills: [] });
    const error = await rejection(worker.complete(id, { n: 1, password: "secret" }));
    expect([error.message.includes("Add it to skills"), (await get(id)).status]).to.eql([true, "running"]);
    expect(await worker.fail(id, "No")).to.equal(true);
  },

  async "what a run returns after a cancel is not held to the output schema"() {
    const run = (_, { signal }) => new Promise((resolve) => signal.addEventListener("abort", () => resolve()));
    const { call, ask, idle, errors } = serving(
      { input: z.object({}), output: z.string(), run },
      { store: memoryStore() },
    );
    await ask(`/invocations/${(await call()).body.execution_id}/cancel`, { method: "POST" });
    await idle();
    expect(errors).to.eql([]);
  },

  async "a skill is not started once its check of inputs has used up its time"() {
    let runs = 0;
    const input = z.object({ text: z.string().refine(() => pause(60).then(() => true)) });
    const { call, errors } = serving({ input, timeout_ms: 20, run: () => ++runs });
    expect([(await call()).status, runs, errors.length]).to.eql([503, 0, 1]);
  },

  "a misspelt or misplaced member is answered with the skill's own members"() {
    for (const [skill, advice] of [
      [define({ timeoutMs: 5 }), 'Did you mean "timeout_ms"?'],
      [define({ ouput: 1 }), 'Did you mean "output"?'],
      [define({ colour: 1 }), '"abortOnDisconnect"'],
      [shout({ input: {} }), "defineSkill"],
    ]) {
      expect(() => providing({}, { skills: [skill] })).to.throw(advice);
    }
    expect(() => serving({ inline: true, deferred: true })).to.throw(TypeError, "both deferred and inline");
    expect(() => define({ output: z.file() })).to.throw(TypeError, "content_type");
  },
};
