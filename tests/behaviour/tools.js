// Skills as tools for a model.
import { expect } from "chai";
import { discover, generateSigningKey } from "skill-sharing";
import { toTools } from "skill-sharing/tools";
import {
  INPUTS,
  KEY,
  NEEDS_KEY,
  accepted,
  behindOAuth,
  descriptorAt,
  fails,
  fakeFetch,
  rejection,
  running,
} from "./fixtures.js";
import { ORIGIN, RESTRICTED, authenticate, entry, providing, shout } from "./server/fixtures.js";

const toolsOf = async (fetch, options) => toTools(await discover("a.example", { fetch }), { fetch, ...options });
const serving = (ids) => providing({}, { skills: ids.map((id) => shout({ id })) }).fetch;
const input = (name, type, schema) => ({ name, type, description: "", required: false, schema });

/** The tool of a skill whose calls `answer` answers. */
async function toolOf(descriptor, answer, options) {
  const found = await discover(`${ORIGIN}/skill`, { fetch: () => Response.json(descriptor) });
  return (await toTools(found, { fetch: fakeFetch(answer), retry: { max_attempts: 1 }, ...options }))[0];
}

export default {
  async "a tool is described by its skill, and gives its output"() {
    const { fetch } = providing(RESTRICTED, { authenticate });
    const [{ execute, ...described }] = await toolsOf(fetch, { credentials: { apiKey: "ann", origins: [ORIGIN] } });
    expect(described).to.eql({
      name: "com_example_shout-v1",
      title: "Shout",
      description: "Upper-cases text",
      skillId: "com.example.shout-v1",
      inputSchema: {
        type: "object",
        properties: { text: { type: "string", description: "What to shout" } },
        required: ["text"],
        additionalProperties: false,
      },
    });
    expect(await execute({ text: "hi" })).to.equal("HI");
    expect(await rejection(execute({ text: "hi" }, { signal: AbortSignal.abort("Stop") }))).to.equal("Stop");
    expect(String(await rejection(toolsOf(fetch, { credentials: { apiKey: "ann" } })))).to.match(/TypeError.*origins/);
  },

  async "a tool has its output's schema, and execute takes abortSignal and idempotencyKey"() {
    const schema = { type: "string" };
    const { fetch: answer } = providing({ output: { content_type: "application/json", schema } });
    const fetch = fakeFetch(answer);
    const [{ outputSchema, execute }] = await toolsOf(fetch);
    expect(outputSchema).to.eql(schema);
    expect(await rejection(execute({ text: "hi" }, { abortSignal: AbortSignal.abort("Stop") }))).to.equal("Stop");
    expect(await execute({ text: "hi" }, { idempotencyKey: "once", toolCallId: "c1" })).to.equal("HI");
    const calls = fetch.requests.filter(({ method }) => method === "POST");
    expect(calls.map(({ headers }) => headers.get("idempotency-key"))).to.eql(["once"]);
  },

  async "a misused option says how to mend it"() {
    const { fetch } = providing();
    for (const [options, words] of [
      [{ waitMs: -1 }, /waitMs must be a finite number/],
      [{ waitMs: "20s" }, /waitMs must be/],
      [{ dialect: "strict" }, /dialect must be "openai-strict"/],
      [{ maxNameLength: 19 }, /at least 20/],
    ]) {
      const error = await rejection(toolsOf(fetch, options));
      expect(error).to.be.instanceOf(TypeError).with.property("message").that.matches(words);
    }
  },

  async "maxNameLength shortens only the names that are too long, and no skill takes the name of a tool of ours"() {
    const ids = ["a.short", "com.example.first.refund-v1", "com.example.other.refund-v1", "翻訳", "check.execution"];
    const namesOf = async (options) => (await toolsOf(serving(ids), options)).map(({ name }) => name);
    for (const maxNameLength of [20, 26]) {
      const names = await namesOf({ maxNameLength, waitMs: 1000 });
      for (const name of names) expect(name).to.match(new RegExp(`^[A-Za-z][\\w-]{0,${maxNameLength - 1}}$`));
      expect([names[0], names[5], new Set(names).size]).to.eql(["a_short", "check_execution", 6]);
    }
    expect(await namesOf({ maxNameLength: 128 })).to.eql(await namesOf());
    expect((await namesOf())[4]).to.equal("check_execution");
  },

  async "in the strict dialect a null is an absent property, and a free-form value is JSON text"() {
    const address = {
      properties: { city: { type: "string" }, "zip code": { type: ["string", "null"] }, floor: { type: "null" } },
      required: ["city", "floor"],
    };
    const inputs = [
      { ...input("count", "integer"), default: 3 },
      input("note", "string", { type: ["string", "null"] }),
      input("addresses", "array", { items: address }),
      input("labels", "object", { additionalProperties: { type: "integer" } }),
    ];
    const { fetch } = providing({ inputs, run: (given) => given });
    const [{ inputSchema, strict, execute }] = await toolsOf(fetch, { dialect: "openai-strict" });
    const [, zip] = inputSchema.properties.addresses.items.required;
    expect([strict, inputSchema.required]).to.eql([true, ["count", "note", "addresses", "labels"]]);
    expect(inputSchema.properties.labels).to.eql({
      type: ["string", "null"],
      description:
        'Write this object as JSON text.\nIts schema: {"type":"object","additionalProperties":{"type":"integer"}}',
    });

    const addresses = [null, "75001"].map((code) => ({ city: "Paris", [zip]: code, floor: null }));
    expect(await execute({ count: null, note: null, addresses, labels: '{"a b":1}' })).to.eql({
      count: 3,
      addresses: [
        { city: "Paris", floor: null },
        { city: "Paris", "zip code": "75001", floor: null },
      ],
      labels: { "a b": 1 },
    });
    expect(await execute({ labels: { a: 1 } })).to.eql({ count: 3, labels: { a: 1 } });
    for (const [given, words] of [
      [{ labels: "{a:1}" }, /nothing ran[^]*\/labels is not valid JSON text/],
      [{ labels: '{"a":"x"}' }, /must be an integer/],
      [{ labels: '{"a":1234567890123456789}' }, /digits as a string/],
      [{ addresses: [new Map()] }, /Map/],
      [{ colour: null }, /colour/],
    ]) {
      expect((await fails(execute(given), "VALIDATION_ERROR", "invalid-inputs")).message).to.match(words);
    }
  },

  async "an integer that JavaScript would round is given as a string of its digits"() {
    const text = String.raw`a\\\" 1234567890123456789 \\`;
    for (const [output, expected] of [
      ['{"id":1234567890123456789}', { id: "1234567890123456789" }],
      ["-9007199254740993", "-9007199254740993"],
      [
        `["${text}", 9007199254740993, 9007199254740992, 6.0220e23, 0.12345678901234567890, 1e999]`,
        [JSON.parse(`"${text}"`), "9007199254740993", 2 ** 53, 6.022e23, 0.12345678901234568, "1e999"],
      ],
      // There are more of them than the warnings list.
      [`[${Array(150).fill("9007199254740993")}]`, Array(150).fill("9007199254740993")],
    ]) {
      const reply = `{"execution_id":"e1","status":"completed","output":${output}}`;
      const { execute } = await toolOf(descriptorAt(ORIGIN), undefined, { fetch: () => new Response(reply) });
      expect(await execute(INPUTS)).to.eql(expected);
    }
  },

  async "names are unique, fit every API, and do not depend on the other skills"() {
    const long = "a.".repeat(60);
    const ids = ["a.b", "a_b", "a/b", "a..b", "A.b", "1.b", "翻訳", "要約", `x${long}z`, `y${long}z`];
    const namesOf = async (some) => (await toolsOf(serving(some))).map(({ name }) => name);
    const names = await namesOf(ids);
    expect(names.slice(0, 2)).to.eql(["a_b", "a_b__b60da607ea093ee3"]);
    for (const name of names) expect(name).to.match(/^[A-Za-z][\w-]{0,63}$/);
    expect(await namesOf(ids.slice(1).toReversed())).to.eql(names.slice(1).toReversed());
    expect(new Set(await namesOf([...ids, names[1], names[1].replaceAll("_", ".")])).size).to.equal(ids.length + 2);
  },

  async "a property whose name an API would refuse has an alias, and the skill gets its real name"() {
    const node = { type: "object", properties: { "@type": { type: "string" }, children: { items: { $ref: "#" } } } };
    const inputs = [
      { ...input("filter[id]", "string"), required: true },
      ...["a[b]", "a_b", "名前", "x".repeat(65)].map((name) => input(name, "integer")),
      input("node", "object", node),
      input("list", "array"),
    ];
    const [{ inputSchema, execute }] = await toolsOf(providing({ inputs, run: (given) => given }).fetch);
    const names = Object.keys(inputSchema.properties);
    const [type] = Object.keys(inputSchema.properties.node.allOf[0].properties);
    for (const name of [...names, type]) expect(name).to.match(/^[a-zA-Z0-9_.-]{1,64}$/);
    expect([names[0], names[2], inputSchema.required]).to.eql(["filter_id", "a_b", ["filter_id"]]);
    expect([inputSchema.properties[names[3]].title, inputSchema.properties.list.items]).to.eql(["名前", {}]);

    // A free-form key stays as it is, even if it is an input's alias.
    const argumentsWith = ([id, ...numbered], key) => ({
      [id]: "7",
      ...Object.fromEntries(numbered.slice(0, 4).map((name, index) => [name, index])),
      node: { [key]: "root", filter_id: 1, children: [{ [key]: "leaf" }] },
    });
    const real = argumentsWith(
      inputs.map(({ name }) => name),
      "@type",
    );
    const aliased = argumentsWith(names, type);
    expect([await execute(aliased), await execute(real), aliased]).to.eql([real, real, argumentsWith(names, type)]);

    const cycle = {};
    cycle.self = cycle;
    for (const [given, words] of [
      [{}, /"filter\[id\]" is required[^]*is written "filter_id"/],
      [{ filter_id: "1", "filter[id]": "2" }, /nothing ran[^]*given twice/],
      [{ filter_id: "1", node: { at: new Map() } }, /Map/],
      [{ filter_id: "1", node: cycle }, /cycle/],
    ]) {
      expect((await fails(execute(given), "VALIDATION_ERROR", "invalid-inputs")).message).to.match(words);
    }
  },

  async "the model is told that a skill did not run when its token could not be had"() {
    const credentials = { oauth2: { clientId: "app", clientSecret: KEY }, origins: [ORIGIN] };
    const echo = ({ headers }) =>
      Response.json({ error: { message: "Down", details: { got: headers.get("authorization") } } }, { status: 500 });
    const { execute } = await toolOf(behindOAuth(ORIGIN), echo, { credentials });
    const { message, mayHaveRun } = await rejection(execute(INPUTS));
    expect(mayHaveRun).to.equal(false);
    expect(message).not.to.include(btoa(`app:${KEY}`));
    expect(message)
      .to.match(/did not run/)
      .and.not.match(/may have run/);
  },

  async "the model is given a failure's details, but no secret"() {
    const details = {
      field: "iban",
      echo: `Bad ${KEY}`,
      [KEY]: 1,
      upstream: { Authorization: "Basic theirs" },
      id: 2 ** 63,
    };
    const error = { code: "BAD_ACCOUNT", message: "Refused", details };
    const told = async (body, status) => {
      const options = { credentials: { apiKey: KEY, origins: [ORIGIN] } };
      const { execute } = await toolOf(descriptorAt(ORIGIN, NEEDS_KEY), () => Response.json(body, { status }), options);
      return (await rejection(execute(INPUTS))).message;
    };
    for (const message of [
      await told({ execution_id: "e1", status: "failed", error }, 200),
      await told({ error }, 400),
    ]) {
      expect(message).to.include('"field":"iban"').and.include("about 9.223e+18");
      for (const hidden of [KEY, "theirs", "See details"]) expect(message).not.to.include(hidden);
    }
    expect(await told({ error }, 401)).not.to.include("iban");
    expect(await told({ error: { ...error, details: "x".repeat(100_000) } }, 400)).to.have.length.below(5000);
  },

  async "descriptors that stall share one deadline, and cost other providers nothing"() {
    const stalling = Array.from({ length: 120 }, (_, index) => entry("https://b.example", `b.skill-${index}`));
    const sound = await discover("a.example", { fetch: serving(["a.sound"]) });
    const atHand = await discover("a.example", { fetch: serving(["a.at-hand"]), descriptors: true });
    const fetch = fakeFetch((request) =>
      request.url.startsWith(ORIGIN) ? serving(["a.sound"])(request) : new Promise(() => {}),
    );
    const reasons = [];
    const onSkip = ({ reason }) => reasons.push(reason);
    const tools = await toTools([{ ...sound, skills: stalling }, sound, atHand], { fetch, timeoutMs: 700, onSkip });
    expect(tools.map(({ name }) => name.split("__")[0])).to.eql(["a_sound", "a_at-hand"]);
    expect(reasons).to.eql(stalling.map(() => "deadline"));
    // Only the first six that stall were ever asked for.
    expect(fetch.requests).to.have.length(6 + 1);
  },

  async "a failure tells the model whether to call again"() {
    const refusal = (status) => () => Response.json({ message: "Its words" }, { status });
    const [start, poll] = [accepted, running].map(
      ({ json }) =>
        () =>
          Response.json(json),
    );
    for (const [changes, answer, code, reason, advice] of [
      [NEEDS_KEY, refusal(500), "AUTH_REQUIRED", "missing-credentials", /will not help.*never put a secret/],
      [{}, refusal(400), "VALIDATION_ERROR", "http", /Its words.*Correct the arguments/],
      [{}, refusal(429), "ENDPOINT_UNREACHABLE", "http", /call again later/],
      [{}, refusal(500), "ENDPOINT_UNREACHABLE", "http", /do not call it again/],
      [{}, refusal(503), "ENDPOINT_UNREACHABLE", "http", /do not call it again/],
      [
        {},
        () => Promise.reject(new TypeError("Lost")),
        "ENDPOINT_UNREACHABLE",
        "outcome-unknown",
        /do not call it again/,
      ],
      [{}, ({ method }) => (method === "POST" ? start : poll)(), "INVOCATION_TIMEOUT", "deadline", /running still/],
    ]) {
      const { execute } = await toolOf(descriptorAt(ORIGIN, changes), answer, { timeoutMs: 500 });
      expect((await fails(execute(INPUTS), code, reason)).message).to.match(advice);
    }
  },

  async "a skill that is missing or altered gives no tool, and is reported"() {
    const signing = await generateSigningKey("org_a#1");
    const skills = ["a.sound", "a.gone", "a.altered"].map((id) => shout({ id }));
    const provider = providing({}, { skills, signing, provider: { name: "A", url: ORIGIN } });
    for (const [altered, names, reasons] of [
      ["a.altered", ["a_sound"], ["a.gone http", "a.altered untrusted"]],
      ["skill-sharing", [], ["a.sound untrusted", "a.gone untrusted", "a.altered untrusted"]],
    ]) {
      const fetch = async (request) => {
        const text = await (await provider.fetch(request)).text();
        const status = request.url.endsWith("a.gone") ? 404 : 200;
        return new Response(request.url.endsWith(altered) ? text.replace("Upper", "Lower") : text, { status });
      };
      const skipped = [];
      const tools = await toolsOf(fetch, { onSkip: (error, { id }) => skipped.push(`${id} ${error.reason}`) });
      expect([tools.map(({ name }) => name), skipped]).to.eql([names, reasons]);
    }
  },
};
