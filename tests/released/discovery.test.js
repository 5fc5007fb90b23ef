// `discover` and `getDescriptor`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFails, assertHas, assertLists, idsOf } from "./support/assertions.js";
import { ID, INDEX_PATH, NEEDS_KEY, ORIGIN, descriptor, entry, index } from "./support/documents.js";
import { load } from "./support/installed.js";
import { network, withStatus } from "./support/network.js";

const { discover, getDescriptor } = await load("skill-sharing");

const TASK = entry({ id: "example.a.task", capability_type: "task", descriptor_url: `${ORIGIN}/task.json` });

test("a domain's index is read from the well-known path", async () => {
  const { fetch } = network({ [INDEX_PATH]: index() });
  for (const target of ["a.example", ORIGIN, `${ORIGIN}/`, new URL(ORIGIN), ORIGIN + INDEX_PATH]) {
    const discovery = await discover(target, { fetch });
    assertHas(discovery, {
      source: "index",
      url: ORIGIN + INDEX_PATH,
      provider: { name: "A", url: ORIGIN },
      skills: [entry()],
      rejected: [],
      trust: { status: "unsigned" },
    });
    assert.ok(Array.isArray(discovery.warnings));
  }
});

test("a bare loopback host is read over http", async () => {
  const origin = "http://localhost:8787";
  const { fetch } = network({ [origin + INDEX_PATH]: index([entry({}, origin)], origin) });
  assertHas(await discover("localhost:8787", { fetch }), { url: origin + INDEX_PATH, skills: [{ id: ID }] });
});

test("any other URL may hold an index or a descriptor", async () => {
  const { fetch } = network({ "/tenants/x": index(), "/shout.json": descriptor() });
  assertHas(await discover(`${ORIGIN}/tenants/x`, { fetch }), { source: "index", skills: [entry()] });
  assertHas(await discover(`${ORIGIN}/shout.json`, { fetch }), {
    source: "descriptor",
    skills: [{ ...entry(), descriptor: descriptor(), trust: { status: "unsigned" } }],
  });
});

test("a registry may answer in three forms", async () => {
  for (const body of [[entry()], { skills: [entry()] }, { descriptors: [descriptor()] }]) {
    const { fetch } = network({ "https://r.example/v1/skills": body });
    for (const registry of ["https://r.example/v1", new URL("https://r.example/v1")]) {
      assertHas(await discover({ registry }, { fetch }), { source: "registry", skills: [{ id: ID }] });
    }
  }
});

test("a registry's pages are followed", async () => {
  const first = withStatus(200, [entry()], { link: '</skills?page=2>; rel="next"' });
  const { fetch } = network({ "https://r.example/skills": ({ query }) => (query.page ? [TASK] : first()) });
  assert.deepEqual(idsOf((await discover({ registry: "https://r.example" }, { fetch })).skills), [ID, TASK.id]);
});

test("a next page on another origin is not followed, and a warning names it", async () => {
  const next = "https://b.example/skills?page=2";
  const { fetch } = network({
    "https://r.example/skills": withStatus(200, [entry()], { link: `<${next}>; rel="next"` }),
  });
  assertLists((await discover({ registry: "https://r.example" }, { fetch })).warnings, {
    code: "more-pages",
    actual: next,
  });
});

test("type is sent, and applied again for a host that ignores it", async () => {
  const { fetch, requests } = network({ [INDEX_PATH]: index([entry(), TASK]) });
  assert.deepEqual(idsOf((await discover("a.example", { fetch, type: "task" })).skills), [TASK.id]);
  assertHas(requests[0].query, { type: "task" });
  await assert.rejects(discover("a.example", { fetch, type: "no-such-type" }), TypeError);
});

test("descriptors fetches all of them, or those that a function picks", async () => {
  const { fetch, sentTo } = network({ [INDEX_PATH]: index([entry(), TASK]), "/shout.json": descriptor() });
  const fetched = [{ descriptor: descriptor() }, { descriptor: undefined }];
  assertHas(await discover("a.example", { fetch }), { skills: [{ descriptor: undefined }, { descriptor: undefined }] });
  assertHas(await discover("a.example", { fetch, descriptors: ({ id }) => id === ID }), { skills: fetched });
  assert.deepEqual(sentTo("/task.json"), []);

  const all = await discover("a.example", { fetch, descriptors: true });
  assertHas(all, { skills: fetched });
  assertLists(all.warnings, { code: "descriptor-unavailable" });
});

test("an entry that cannot be used is rejected by itself, unless strict is set", async () => {
  for (const [code, bad] of [
    ["missing-member", { ...TASK, descriptor_url: undefined }],
    ["private-entry", { ...TASK, access: "private" }],
    ["blocked-url", { ...TASK, descriptor_url: "http://localhost:8787/task.json" }],
    ["id-mismatch", { ...TASK, descriptor_url: `${ORIGIN}/shout.json` }],
  ]) {
    const { fetch } = network({ [INDEX_PATH]: index([entry(), bad]), "/shout.json": descriptor() });
    const discovery = await discover("a.example", { fetch, descriptors: true });
    assertHas(discovery, { skills: [{ id: ID }], rejected: [{ id: TASK.id }] });
    assertLists(discovery.rejected[0].errors, { code });
    await assertFails(discover("a.example", { fetch, descriptors: true, strict: true }), { code: "VALIDATION_ERROR" });
  }
});

test("credentials reveal a private skill and its descriptor", async () => {
  const secret = descriptor({ ...NEEDS_KEY, access: "private" });
  const isKnown = ({ headers }) => headers["x-api-key"] === "alice-key";
  const { fetch } = network({
    [INDEX_PATH]: (request) => index(isKnown(request) ? [entry({ access: "private" })] : []),
    "/shout.json": (request) => (isKnown(request) ? secret : withStatus(404)()),
  });
  const options = { fetch, credentials: { apiKey: "alice-key" } };
  assertHas(await discover("a.example", { fetch }), { skills: [] });
  const { skills } = await discover("a.example", options);
  assert.deepEqual(await getDescriptor(skills[0], options), secret);
});

test("a 401 can tell a discovery the key's header, or where to get a token", async () => {
  const oauth2 = { clientId: "app-1", clientSecret: "client-secret" };
  for (const [credentials, details, header, value] of [
    [{ apiKey: "alice-key" }, { header: "X-Named" }, "x-named", "alice-key"],
    [{ oauth2 }, { token_url: `${ORIGIN}/token` }, "authorization", "Bearer access-1"],
  ]) {
    const refuse = withStatus(401, { error: { code: "AUTH_REQUIRED", message: "Who is asking?", details } });
    const { fetch } = network({
      [INDEX_PATH]: ({ headers }) => (headers[header] === value ? index() : refuse()),
      "/token": { access_token: "access-1", token_type: "Bearer" },
    });
    assertHas(await discover("a.example", { fetch, credentials }), { skills: [{ id: ID }] });
  }
});

test("getDescriptor takes a URL or an entry, and tolerates an unknown member", async () => {
  const { fetch } = network({ "/shout.json": descriptor({ colour: "red" }) });
  for (const skill of [`${ORIGIN}/shout.json`, new URL(`${ORIGIN}/shout.json`), entry()]) {
    assertHas(await getDescriptor(skill, { fetch }), descriptor());
  }
});

test("a document that cannot be read says why", async () => {
  const page = () => new Response("<!doctype html><html></html>", { headers: { "content-type": "text/html" } });
  const broken = () => new Response("{ nope", { headers: { "content-type": "application/json" } });
  for (const [route, expected] of [
    [withStatus(404), { code: "SKILL_NOT_FOUND", reason: "http", status: 404, url: `${ORIGIN}/shout.json` }],
    [page, { code: "VALIDATION_ERROR", reason: "html-page" }],
    [broken, { code: "VALIDATION_ERROR", reason: "not-json" }],
    [descriptor({ endpoint: undefined }), { code: "VALIDATION_ERROR", reason: "invalid-document" }],
    [descriptor({ protocol: { version: "2.0.0" } }), { code: "VERSION_INCOMPATIBLE", reason: "document" }],
  ]) {
    const { fetch } = network({ "/shout.json": route });
    await assertFails(discover(`${ORIGIN}/shout.json`, { fetch }), expected);
    await assertFails(getDescriptor(`${ORIGIN}/shout.json`, { fetch }), expected);
  }
});
