// `toTools` with `search: true`.
import { expect } from "chai";
import { discover, generateSigningKey } from "skill-sharing";
import { createRegistry } from "skill-sharing/registry";
import { toTools } from "skill-sharing/tools";
import { fails, fakeFetch, rejection } from "./fixtures.js";
import { INDEX, ORIGIN, RESTRICTED, authenticate, providing, shout } from "./server/fixtures.js";

const REGISTRY = { registry: "r.example" };
const ANN = { credentials: { apiKey: "ann", origins: [ORIGIN] } };
const HI = { text: "hi" };

const refund = (changes) => shout({ id: "a.refundInvoice", description: "Pays a customer back", ...changes });
const numbered = (count, description) =>
  Array.from({ length: count }, (_, number) => shout({ id: `a.n${number}`, description }));
const namesOf = (found) => found.map(({ name }) => name);
const descriptorsAsked = ({ requests }) =>
  requests.filter(({ method, url }) => method === "GET" && url.includes("/skills/")).length;

/** Providers by their origins, and a registry of them all. `intercept` may answer any request in their place. */
async function world(sites, intercept) {
  const hosts = {};
  for (const [origin, skills] of Object.entries(sites)) hosts[origin] = providing({}, { skills, authenticate });
  const route = (request) => hosts[new URL(request.url).origin].fetch(request);
  const registry = createRegistry({ fetch: route });
  for (const origin of Object.keys(sites)) await registry.add(origin);
  hosts["https://r.example"] = registry;
  return fakeFetch((request) => intercept?.(request, route) ?? route(request));
}

async function toolsOf(from, fetch, options) {
  const skipped = [];
  const onSkip = (_, { id }) => skipped.push(id);
  const tools = await toTools(from, { fetch, search: true, retry: { max_attempts: 1 }, onSkip, ...options });
  return { tools, skipped, search: (query, own) => tools[0].execute({ query }, own), call: tools[1].execute };
}

/** Runs a test on the discovery of a.example, and on the registry. */
const bothWays = (test) => async () => {
  await test((fetch) => discover(ORIGIN, { fetch }));
  await test(() => REGISTRY);
};

export default {
  "two tools find and call any of many skills, and fetch only the descriptors that they show": bothWays(
    async (from) => {
      const fetch = await world({ [ORIGIN]: [...numbered(60, "Sends an invoice"), refund()] });
      const { tools, search, call } = await toolsOf(await from(fetch), fetch);
      expect([namesOf(tools), descriptorsAsked(fetch)]).to.eql([["search_skills", "call_skill"], 0]);

      const found = await search("Could you refund my last two invoices?");
      expect([found.length, descriptorsAsked(fetch)]).to.eql([5, 5]);
      const { name, ...rest } = found[0];
      expect(name).to.match(/^a_refundInvoice/);
      expect(rest).to.have.all.keys("description", "inputSchema").and.nested.include({
        description: "Pays a customer back",
        "inputSchema.required[0]": "text",
      });
      expect([await call({ name, arguments: HI }), descriptorsAsked(fetch)]).to.eql(["HI", 5]);
    },
  ),

  "call_skill knows a name that other tools found, and no name that is made up": bothWays(async (from) => {
    const long = refund({ id: `com.example.${"department.".repeat(6)}refundInvoice` });
    const fetch = await world({ [ORIGIN]: [refund(), long, ...numbered(20, "Sends mail")] });
    const names = namesOf(await (await toolsOf(await from(fetch), fetch)).search("refund"));
    const { call } = await toolsOf(await from(fetch), fetch);
    expect(await Promise.all(names.map((name) => call({ name, arguments: HI })))).to.eql(["HI", "HI"]);
    for (const name of ["a_refund", "a_refundInvoice__0123456789abcdef", `${ORIGIN}/skills/a.n1`, "__proto__"]) {
      const { message } = await fails(call({ name, arguments: HI }), "SKILL_NOT_FOUND", "not-listed");
      expect(message).to.include("search_skills");
    }
  }),

  async "two providers' skills of one id are both found, and each name calls its own"() {
    const origins = [ORIGIN, "https://b.example"];
    const fetch = await world(Object.fromEntries(origins.map((origin) => [origin, [refund({ run: () => origin })]])));
    const [a, b] = await Promise.all(origins.map((origin) => discover(origin, { fetch })));
    for (const from of [[a, b, a], REGISTRY]) {
      const names = namesOf(await (await toolsOf(from, fetch)).search("refund"));
      const { call } = await toolsOf(from, fetch);
      expect(await Promise.all(names.map((name) => call({ name, arguments: HI })))).to.have.members(origins);
    }
  },

  async "a private skill is found and called only with credentials that may read it"() {
    const fetch = await world({ [ORIGIN]: [refund({ ...RESTRICTED, access: "private" }), shout()] });
    const annsDiscovery = await discover(ORIGIN, { fetch, ...ANN });
    const ann = await toolsOf(annsDiscovery, fetch, ANN);
    const [{ name }] = await ann.search("refund");
    expect(await ann.call({ name, arguments: HI })).to.equal("HI");
    for (const from of [await discover(ORIGIN, { fetch }), annsDiscovery, REGISTRY]) {
      const { search, call } = await toolsOf(from, fetch);
      expect(await search("refund")).to.eql([]);
      await fails(call({ name, arguments: HI }), "SKILL_NOT_FOUND", "not-listed");
    }
  },

  async "a skill whose descriptor or index was altered is not found"() {
    const signing = await generateSigningKey("org_example#key-1");
    const provider = providing({}, { skills: [refund()], signing, provider: { name: "Example", url: ORIGIN } });
    for (const [path, count] of [
      ["/nothing", 1],
      [INDEX, 0],
      ["/skills/a.refundInvoice", 0],
    ]) {
      async function fetch(request) {
        const response = await provider.fetch(request);
        if (new URL(request.url).pathname !== path) return response;
        return Response.json(JSON.parse((await response.text()).replace("Pays", "Robs")));
      }
      const { search, skipped } = await toolsOf(await discover(ORIGIN, { fetch }), fetch);
      expect([(await search("refund")).length, skipped.length]).to.eql([count, 1 - count]);
    }
  },

  "an empty or huge query is refused, and a meaningless one finds nothing": bothWays(async (from) => {
    const fetch = await world({ [ORIGIN]: [refund()] });
    const { search } = await toolsOf(await from(fetch), fetch);
    for (const query of [undefined, 1, "", " \n", "refund ".repeat(1_000_000)]) {
      const { message } = await fails(search(query), "VALIDATION_ERROR", "invalid-inputs");
      expect(message).to.include("1 to 2000 characters");
    }
    for (const query of ["xyzzy", "?! 🙂 \0\ud800", "翻".repeat(2000)]) expect(await search(query)).to.eql([]);
    expect(descriptorsAsked(fetch)).to.equal(0);
  }),

  async "the next best match stands in for a skill that cannot be read, and an outage is not an empty answer"() {
    let broken = /n[01]$/;
    let status = 404;
    const sites = { [ORIGIN]: [...numbered(8, "Sends mail"), refund()] };
    const fetch = await world(sites, ({ url }) => (broken.test(url) ? new Response("", { status }) : undefined));
    const { search, skipped } = await toolsOf(await discover(ORIGIN, { fetch }), fetch);
    expect(namesOf(await search("mail"))).to.eql(["a_n2", "a_n3", "a_n4", "a_n5", "a_n6"]);
    expect(skipped).to.eql(["a.n0", "a.n1"]);

    [broken, status] = [/refund/, 503];
    expect((await fails(search("refund"), "ENDPOINT_UNREACHABLE", "http")).message).to.include("try again later");
    await fails((await toolsOf(REGISTRY, fetch)).search("refund"), "ENDPOINT_UNREACHABLE", "http");
    broken = /never/;
    expect(await search("refund")).to.have.length(1);
  },

  async "a provider that stalls costs a search only its own skills, and a signal ends the search"() {
    const stalls = ({ url }) => (url.startsWith("https://b.example") ? new Promise(() => {}) : undefined);
    const fetch = await world({ [ORIGIN]: [refund()], "https://b.example": [refund({ id: "b.refund" })] }, stalls);
    const { search, skipped } = await toolsOf(REGISTRY, fetch, { timeoutMs: 1500 });
    expect([(await search("refund")).length, skipped]).to.eql([1, ["b.refund"]]);
    const controller = new AbortController();
    setTimeout(() => controller.abort("Stop"), 50);
    expect(await rejection(search("refund", { abortSignal: controller.signal }))).to.equal("Stop");
  },

  async "a registry that does not rank is read whole, once, and ranked here"() {
    let asked = 0;
    function unranked({ url }, route) {
      if (!url.startsWith("https://r.example")) return undefined;
      asked++;
      if (url.includes("limit")) return Response.json({ skills: [] });
      return route(new Request("https://r.example/skills"));
    }
    const fetch = await world({ [ORIGIN]: [...numbered(20, "Sends mail"), refund()] }, unranked);
    const { search } = await toolsOf(REGISTRY, fetch);
    expect([(await search("refund")).length, (await search("mail")).length, asked]).to.eql([1, 5, 2]);
  },

  async "call_skill takes its arguments as an object or as JSON text, and explains any other"() {
    const inputs = [{ name: "filter[id]", type: "integer", description: "", required: false }];
    const fetch = await world({ [ORIGIN]: [refund({ inputs, run: (given) => given })] });
    const { tools, search, call } = await toolsOf(await discover(ORIGIN, { fetch }), fetch, {
      dialect: "openai-strict",
    });
    expect([tools[1].strict, tools[1].inputSchema.properties.arguments.type]).to.eql([true, "string"]);
    const [{ name, inputSchema }] = await search("refund");
    expect(inputSchema.properties).to.have.all.keys("filter_id");
    for (const [given, expected] of [
      [{ filter_id: 1 }, { "filter[id]": 1 }],
      ['{"filter_id":1}', { "filter[id]": 1 }],
      ['{"filter_id":null}', {}],
      [undefined, {}],
    ]) {
      expect(await call({ name, arguments: given })).to.eql(expected);
    }
    for (const [given, words] of [
      [{ name, arguments: "{" }, /not valid JSON text/],
      [{ name, arguments: "[]" }, /must be an object/],
      [{ name, arguments: '{"filter_id":1234567890123456789}' }, /digits as a string/],
      [{ name, arguments: { filter_id: "x" } }, /must be an integer/],
      [{ name, filter_id: 1 }, /takes only "name" and "arguments"/],
      [{ arguments: {} }, /"name" must be a string/],
    ]) {
      expect((await fails(call(given), "VALIDATION_ERROR", "invalid-inputs")).message).to.match(words);
    }
  },

  async "a misused search option of toTools is a TypeError"() {
    for (const [from, options, words] of [
      [REGISTRY, {}, /needs options.search/],
      [{ registry: "not a domain" }, { search: true }, /registry must be a domain/],
      [{ registry: undefined }, { search: true }, /registry must be a domain/],
      [{ skills: [] }, { search: "refund" }, /options.search must be/],
      [undefined, { search: true }, /what discover gave/],
    ]) {
      const error = await rejection(toTools(from, options));
      expect(error).to.be.instanceOf(TypeError).with.property("message").that.matches(words);
    }
  },
};
