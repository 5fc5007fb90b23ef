// Uses every entry, for the test runners. Each spec loads the entries in its runner's usual way.
const { once } = require("node:events");
const { createServer, request: httpRequest } = require("node:http");

const SKILL = {
  id: "example.a.shout",
  name: "Shout",
  version: "1.0.0",
  capability_type: "api",
  description: "Upper-cases a word",
  inputs: [{ name: "text", type: "string", description: "The word", required: true, schema: { pattern: "^[a-z]+$" } }],
  run: ({ text }) => text.toUpperCase(),
};

const servers = [];

async function listen(listener) {
  const server = createServer(listener);
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

/** As much of an MCP client as `fromMcp` uses. The SDK's own needs a `fetch`, which Jest's jsdom lacks. */
function mcpClientOf(url) {
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  async function request(message) {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, ...message });
    const [response] = await once(httpRequest(url, { method: "POST", headers }).end(body), "response");
    const events = (await response.toArray()).join("");
    return JSON.parse(/^data: (.+)/m.exec(events)[1]).result;
  }
  return {
    transport: {},
    getServerVersion: () => ({ name: "a", version: "1.0.0" }),
    getServerCapabilities: () => ({ tools: {} }),
    request,
    callTool: (params) => request({ method: "tools/call", params }),
  };
}

exports.defineTests = ({ client, provider, light, registry, tools, node, openapi, mcp }) => {
  afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

  test("the environment is the one that was asked for", () => {
    expect(typeof document === "object" ? "jsdom" : "node").toBe(process.env.ENVIRONMENT);
  });

  test("a call with a signal reaches a server, and the engine checks its inputs", async () => {
    const { signal } = new AbortController();
    const { skills } = await client.discover(process.env.PROVIDER, { descriptors: true, signal });
    expect(client.validateDescriptor(skills[0].descriptor).valid).toBe(true);
    expect((await client.invoke(skills[0], { text: "hello" }, { signal })).output).toBe("HELLO");
    const { errors } = await client.validateInputs(skills[0].descriptor, { text: "7" });
    expect(errors.map(({ code }) => code)).toEqual(["pattern-mismatch"]);
  });

  test("an abort ends a call that is under way", async () => {
    const controller = new AbortController();
    const reason = new Error("Enough");
    const onEvent = ({ type }) => type === "status" && controller.abort(reason);
    const { skills } = await client.discover(process.env.PROVIDER);
    const call = client.invoke(skills[0], { text: "hello" }, { signal: controller.signal, onEvent });
    await expect(call).rejects.toBe(reason);
  });

  test("a provider serves on node:http, with a signal for each request", async () => {
    const signals = [];
    const authenticate = ({ signal }) => void signals.push(signal.aborted);
    const publisher = provider.createProvider({ provider: { name: "A" }, authenticate, skills: [SKILL] });
    const origin = await listen(node.toNodeHandler(publisher));
    expect((await client.invoke(`${origin}/skills/${SKILL.id}`, { text: "hi" })).output).toBe("HI");
    expect(signals).toEqual([false, false]);
  });

  test("an operation of an OpenAPI document becomes a skill, which forwards its call", async () => {
    const parameters = [{ name: "id", in: "path", required: true, schema: { type: "string" } }];
    const document = {
      openapi: "3.1.0",
      info: { title: "Pets", version: "1.0.0" },
      paths: { "/pets/{id}": { get: { operationId: "getPet", parameters, responses: { 200: { description: "" } } } } },
    };
    const baseUrl = await listen((request, response) =>
      response.setHeader("content-type", "application/json").end(JSON.stringify({ path: request.url })),
    );
    const { provider: about, skills } = openapi.fromOpenApi(document, { idPrefix: "example.a", baseUrl });
    const publisher = provider.createProvider({ provider: about, skills });
    const url = "https://a.example/skills/example.a.getPet";
    const { output } = await client.invoke(url, { id: "a b" }, { fetch: publisher.fetch });
    expect(output).toEqual({ path: "/pets/a%20b" });
  });

  test("the light provider runs a skill, and refuses one that needs the engine", async () => {
    const plain = { ...SKILL, inputs: [{ ...SKILL.inputs[0], schema: { minLength: 1 } }] };
    const { fetch } = light.createProvider({ provider: { name: "A" }, skills: [plain] });
    expect((await client.invoke(`https://a.example/skills/${SKILL.id}`, { text: "hi" }, { fetch })).output).toBe("HI");
    expect(() => light.createProvider({ provider: { name: "A" }, skills: [SKILL] })).toThrow(/engine/);
  });

  test("a skill is served as an MCP tool, and that tool becomes a skill again", async () => {
    const publisher = provider.createProvider({ provider: { name: "A" }, store: provider.memoryStore(), skills: [SKILL] });
    const host = mcpClientOf(await listen(node.toNodeHandler(mcp.createMcpHandler(publisher))));
    const { provider: about, skills } = await mcp.fromMcp(host, { access: "public" });
    const { fetch } = provider.createProvider({ provider: about, skills });
    const url = "https://b.example/skills/a.example_a_shout";
    expect((await client.invoke(url, { text: "hi" }, { fetch })).output).toBe("HI");
  });

  test("findSkills loads its ranker", async () => {
    expect(await tools.findSkills([SKILL], "shouting words")).toEqual([SKILL]);
  });

  test("a signed skill is published, listed by a registry, and called as a tool", async () => {
    const publisher = provider.createProvider({
      provider: { name: "A", url: "https://a.example" },
      signing: await provider.generateSigningKey("org_a#key-1"),
      store: provider.memoryStore(),
      skills: [SKILL],
    });
    const directory = registry.createRegistry({ fetch: (request) => publisher.fetch(request) });
    await directory.add("a.example");
    const fetch = (request) => (request.url.startsWith("https://r.example/") ? directory : publisher).fetch(request);
    const options = { fetch, trust: "signed" };
    const [tool] = await tools.toTools(await client.discover({ registry: "r.example" }, options), options);

    expect(await tool.execute({ text: "hi" })).toBe("HI");
    const refusal = await tool.execute({ text: "7" }).catch((error) => error);
    expect([refusal.name, refusal.reason]).toEqual(["SkillError", "invalid-inputs"]);
    for (const { SkillError } of [client, provider, registry, tools]) expect(refusal).toBeInstanceOf(SkillError);
  });
};
