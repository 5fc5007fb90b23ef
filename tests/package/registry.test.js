// What a registry lists, finds and refuses.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { Miniflare } from "miniflare";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { createConsumer } from "../harness/consumer.js";

const [A, B] = ["https://a.example", "https://b.example"];

let consumer, client, createRegistry, d1Store, memoryStore, entry, fetchOf, idsIn, pagesOf, read;
before(async () => {
  client = await (consumer = await createConsumer()).load();
  ({ createRegistry, d1Store, memoryStore } = await consumer.load("registry.js"));
  ({ entry, fetchOf, idsIn, pagesOf, read } = await consumer.load("behaviour/server/fixtures.js"));
});
after(() => consumer.remove());

async function crawled(sites, options) {
  const [fetch, errors] = [fetchOf(sites), []];
  const registry = createRegistry({ fetch, onError: (error) => errors.push(error), ...options });
  for (const origin of Object.keys(sites)) await registry.add(origin);
  const ask = async (path, init) => read(await registry.fetch(new Request(`https://r.example${path}`, init)));
  return { ...registry, ask, asked: fetch.asked, errors };
}

const many = (origin, count, changes) =>
  Array.from({ length: count }, (_, index) => entry(origin, `a.s${index}`, changes));

test("it reads anonymously, and lists only valid entries that are not private, with known members only", async () => {
  const good = entry(A, "a.good", { access: "restricted" });
  const skills = [
    { ...good, trust: { status: "verified" } },
    entry(A, "a.private", { access: "private" }),
    entry(A, "a.broken", { version: "1" }),
    entry("http://127.0.0.1:9", "a.local"),
    entry(A, "a.huge", { description: "x".repeat(16_000) }),
  ];
  const registry = await crawled({ [A]: skills });
  const { url, listed, rejected } = await registry.add(" A.Example/ ");
  assert.deepEqual([url, listed], [`${A}/.well-known/skill-sharing`, 1]);
  assert.deepEqual(rejected.map(({ errors }) => errors[0].code).toSorted(), [
    "blocked-url",
    "invalid-version",
    "private-entry",
    "too-large",
  ]);
  assert.deepEqual(await pagesOf(registry), [[good]]);
  assert.deepEqual(registry.asked[0].headers, ["accept"]);
});

test("one id may be on two origins, and nobody can displace an origin's own entry", async () => {
  const [own, other, impostor] = [entry(A, "x.same"), entry(B, "x.same"), entry(A, "x.same", { name: "Impostor" })];
  const sites = [
    [A, [own]],
    [B, [other]],
    ["https://c.example", [impostor]],
  ];
  for (const order of [sites, sites.toReversed()]) {
    const registry = await crawled(Object.fromEntries(order));
    for (const step of [() => {}, registry.refresh, () => registry.remove("c.example")]) {
      await step();
      const { skills, rejected } = await client.discover(
        { registry: "r.example" },
        { fetch: (request) => registry.fetch(request) },
      );
      assert.deepEqual([new Set(skills), rejected], [new Set([own, other]), []]);
      assert.deepEqual(await idsIn(registry, "q=impostor"), []);
    }
  }
});

test("a provider that is down keeps its entries, and one that never answered is not added", async () => {
  const sites = { [A]: [entry(A, "a.old")] };
  const registry = await crawled(sites);
  delete sites[A];
  await assert.rejects(registry.add(B), { code: "SKILL_NOT_FOUND" });
  const crawls = await registry.refresh();
  assert.deepEqual([crawls.map(({ error }) => error), await idsIn(registry)], [registry.errors, ["a.old"]]);
  sites[A] = [entry(A, "a.new")];
  await registry.refresh();
  assert.deepEqual([await idsIn(registry), await idsIn(registry, "q=old")], [["a.new"], []]);
  assert.deepEqual([await registry.remove(A), await registry.remove(A), await registry.refresh()], [true, false, []]);
});

test("a refresh reads ten providers, and each gets its turn", async () => {
  const origins = Array.from({ length: 25 }, (_, index) => `https://p${index}.example`);
  const { refresh, asked } = await crawled(Object.fromEntries(origins.map((origin) => [origin, []])));
  asked.length = 0;
  for (let round = 0; round < 5; round++) assert.equal((await refresh()).length, 10);
  assert.deepEqual(asked.map(({ origin }) => origin).toSorted(), [...origins, ...origins].toSorted());
});

test("a provider that is removed during its refresh stays removed", async () => {
  const answer = fetchOf({ [A]: [entry(A, "a.one")] });
  const fetch = async (request) => (answer.asked.length > 0 && (await registry.remove(A)), answer(request));
  const registry = createRegistry({ fetch });
  await registry.add(A);
  await registry.refresh();
  assert.deepEqual(await idsIn(registry), []);
});

test("whichever call of the store fails during a removal, the next refresh finishes it", async () => {
  for (let failing = 0; failing < 10; failing++) {
    const inner = memoryStore();
    let untilFailure = Infinity;
    const orFail =
      (method) =>
      (...args) =>
        untilFailure-- === 0 ? Promise.reject(new Error("Down")) : method(...args);
    const store = { ...inner, get: orFail(inner.get), list: orFail(inner.list), write: orFail(inner.write) };
    const registry = await crawled({ [A]: many(A, 3) }, { store });
    untilFailure = failing;
    await registry.remove(A).catch(() => {});
    assert.ok(untilFailure < 0);
    assert.deepEqual([await registry.refresh(), await inner.list("", "", 1)], [[], []], `call ${failing}`);
  }
});

test("an entry that overlapping calls have cut off from its provider still goes when it turns private", async () => {
  const [store, sites] = [memoryStore(), { [A]: [entry(A, "a.one")] }];
  const registry = await crawled(sites, { store });
  await store.write((await store.list("listed/", "", 1)).map(([key]) => [key, null]));
  sites[A] = [entry(A, "a.one", { access: "private" })];
  await registry.refresh();
  assert.deepEqual(await idsIn(registry), []);
});

test("a search finds the starts of words, whatever their case, accents or script", async () => {
  const texts = { cv: "Traduit un RÉSUMÉ", han: "文本翻译服务", greek: "ΟΔΟΣ", sale: "100% off_peak" };
  const registry = await crawled({
    [A]: Object.entries(texts).map(([id, description]) => entry(A, `x.${id}`, { description })),
  });
  const found = {
    "resume trad": "cv",
    "re\u0301sume\u0301": "cv",
    翻译: "han",
    οδος: "greek",
    "x.sale": "sale",
    PEAK: "sale",
  };
  for (const [q, id] of Object.entries(found))
    assert.deepEqual(await idsIn(registry, new URLSearchParams({ q })), [`x.${id}`], q);
  for (const q of ["%", "_", "'", "sume", "resume peak"])
    assert.deepEqual(await idsIn(registry, new URLSearchParams({ q })), [], q);
});

test("as providers change, seeded searches give each match once and nothing else", async () => {
  const random = xoroshiro128plus(7);
  const pick = (values) => values[uniformInt(random, 0, values.length - 1)];
  const [words, types] = [
    ["tra", "trade", "train", "tree", "oak", "oat", "zoo"],
    ["api", "task", "plugin"],
  ];
  const listing = (origin) =>
    many(origin, 900)
      .filter(() => pick([true, true, true, false]))
      .map((one) => ({ ...one, capability_type: pick(types), description: `${pick(words)} ${pick(words)}` }));
  const sites = { [A]: listing(A), [B]: listing(B) };
  const registry = await crawled(sites);
  const urls = (entries) => entries.map(({ descriptor_url }) => descriptor_url).toSorted();
  for (let round = 0; round < 60; round++) {
    if (round % 15 === 14) {
      sites[A] = listing(A);
      await registry.refresh();
    }
    const [type, starts] = [pick(["", "", ...types]), [1, 2].map(() => pick(["", "", "tr", "oa", ...words]))];
    const matches = ({ capability_type, description }) =>
      (!type || type === capability_type) && starts.every((start) => ` ${description}`.includes(` ${start}`));
    const pages = await pagesOf(registry, new URLSearchParams({ type, q: starts.join(" ") }));
    assert.deepEqual(urls(pages.flat()), urls(Object.values(sites).flat().filter(matches)), `${type} ${starts}`);
    assert.ok(pages.every((page) => page.length <= 200));
  }
});

test("a page reads as many rows in a large registry as in a small one, and an unchanged index writes none", async () => {
  const rowsUsed = async (count) => {
    const [inner, used] = [memoryStore(), { read: 0, written: 0 }];
    const counting = (rows) => ((used.read += rows.length), rows);
    const store = {
      ...inner,
      get: (keys) => inner.get(keys).then(counting),
      list: (...range) => inner.list(...range).then(counting),
      write: (changes) => ((used.written += changes.length), inner.write(changes)),
    };
    const { ask, refresh } = await crawled({ [A]: [...many(A, count), entry(A, "a.needle")] }, { store });
    Object.assign(used, { read: 0, written: 0 });
    for (const query of ["", "type=api", "type=task", "q=thing", "q=needle", "q=thing+needle&type=api", "q=absent"]) {
      await ask(`/skills?${query}`);
    }
    const { read: rows } = used;
    await refresh();
    return [rows, used.written];
  };
  const [small, large] = [await rowsUsed(1000), await rowsUsed(10_000)];
  // The five writes are where the sweep has got to.
  assert.deepEqual(large, [small[0], 5]);
});

test("our client follows its pages", async () => {
  const registry = await crawled({ [A]: many(A, 450) });
  const { skills, warnings } = await client.discover(
    { registry: "r.example" },
    { type: "api", fetch: (request) => registry.fetch(request) },
  );
  assert.deepEqual([skills.length, warnings], [450, []]);
});

test("bad requests are named, and changes over HTTP are off without authorize", async () => {
  const { ask } = await crawled({ [A]: [] });
  for (const [path, method, status] of [
    ["/skills?type=service", "GET", 400],
    [`/skills?q=${"a".repeat(201)}`, "GET", 400],
    ["/skills?after=provider/", "GET", 400],
    ["/skills?after=entry/é", "GET", 400],
    ["/skills", "POST", 405],
    ["/providers", "POST", 404],
    ["/providers/a.example", "DELETE", 404],
  ]) {
    const reply = await ask(path, { method });
    assert.deepEqual([reply.status, typeof reply.body.error.message], [status, "string"], path);
  }
});

test("with authorize, a request can add or remove a provider, but not name a local address", async () => {
  const sites = {};
  const registry = await crawled(sites, {
    authorize: ({ headers }) => headers.get("authorization") === "Bearer admin",
  });
  Object.assign(sites, { [A]: [entry(A, "a.one")], "http://localhost:9": [] });
  const headers = { authorization: "Bearer admin" };
  const add = async (domain, init) =>
    (await registry.ask("/providers", { method: "POST", headers, body: JSON.stringify({ domain }), ...init })).status;
  const remove = async (init) =>
    (await registry.ask("/providers/a.example", { method: "DELETE", headers, ...init })).status;
  assert.deepEqual(
    [await add(A, { headers: {} }), await add("localhost:9"), await add(1), await add("/x")],
    [403, 403, 400, 400],
  );
  assert.deepEqual(registry.asked, []);
  assert.deepEqual(
    [await add(B), await add("a.example"), await remove({ headers: {} }), await idsIn(registry)],
    [422, 200, 403, ["a.one"]],
  );
  assert.deepEqual([await remove(), await remove(), await idsIn(registry)], [204, 404, []]);
});

test("a provider that redirects to its entries' origin outranks a stranger, and not that origin itself", async () => {
  const named = (name) => [entry(B, "x.same", { name })];
  const sites = { "https://c.example": named("Stranger"), [B]: named("Redirected") };
  const fetch = (request) =>
    request.url.startsWith(A) ? Response.redirect(request.url.replace(A, B)) : fetchOf(sites)(request);
  const registry = createRegistry({ fetch });
  const nameAfter = async (domain) => (await registry.add(domain), (await pagesOf(registry))[0][0].name);
  assert.deepEqual(
    [await nameAfter("c.example"), await nameAfter(A), await nameAfter("c.example")],
    ["Stranger", "Redirected", "Redirected"],
  );
  sites[B] = named("Owner");
  assert.equal(await nameAfter(B), "Owner");
  sites[B] = named("Redirected");
  assert.equal(await nameAfter(A), "Owner");
});

test("after two crawls at once, an entry is found by every word that it has", async () => {
  const [inner, describe] = [memoryStore(), (description) => [entry(A, "a.one", { description })]];
  const sites = { [A]: describe("alpha beta") };
  let meanwhile;
  async function write(changes) {
    const other = changes.length > 1 && meanwhile;
    if (other) await ((meanwhile = undefined), other());
    return inner.write(changes);
  }
  const registry = await crawled(sites, { store: { ...inner, write } });
  sites[A] = describe("alpha gamma");
  meanwhile = () => ((sites[A] = describe("delta")), registry.add(A));
  await registry.refresh();
  assert.deepEqual([await idsIn(registry, "q=alpha"), await idsIn(registry, "q=delta")], [["a.one"], []]);
});

const sampleRows = (name) => JSON.parse(readFileSync(new URL(`../samples/${name}.json`, import.meta.url))).rows;
const rankedIds = async ({ ask }, search) => (await ask(`/skills?search=${search}`)).body.skills.map(({ id }) => id);

test("kept rows are found by a ranked search in a large registry, with term links and from before them", async () => {
  for (const [name, search] of [
    ["store-format-1", "my resumes"],
    ["store-format-1-terms", "my invoices"],
    ["store-format-1-terms", "翻译"],
  ]) {
    const store = memoryStore();
    const rows = sampleRows(name).filter(({ expiresAt }) => !expiresAt);
    await store.write(rows.map(({ key, value }) => [key, value]));
    const registry = await crawled({ [B]: many(B, 900) }, { store });
    // Its provider is down, so it is the sweep that gives an older row its links, in two turns at most.
    if (name === "store-format-1") for (let turn = 0; turn < 2; turn++) await registry.refresh();
    assert.deepEqual(await rankedIds(registry, search), ["a.kept"], name);
  }
});

test("an entry is stored as the kept rows are, so a change to the terms cannot go unnoticed", async () => {
  const rows = sampleRows("store-format-1-terms").map(({ key, value }) => [key, value]);
  const store = memoryStore();
  await crawled({ [A]: [JSON.parse(rows.find(([key]) => key.startsWith("entry/"))[1]).entry] }, { store });
  assert.deepEqual(await store.list("", "", 100), rows);
});

test("a page of another origin may read that a search was ranked, also from a 304", async () => {
  const { ask } = await crawled({ [A]: many(A, 1) });
  const { headers } = await ask("/skills?search=thing");
  assert.match(headers["access-control-expose-headers"], /Skill-Search/);
  const again = await ask("/skills?search=thing", { headers: { "if-none-match": headers.etag } });
  assert.deepEqual([headers["skill-search"], again.status, again.headers["skill-search"]], ["ranked", 304, "ranked"]);
});

test("adding 1,000 entries, and the longest search, each fit the 50 queries of D1's free plan", async (t) => {
  const workerd = new Miniflare({ cf: false, modules: true, script: "export default {}", d1Databases: ["DB"] });
  t.after(() => workerd.dispose());
  const database = await workerd.getD1Database("DB");
  let queries = 0;
  const counting = {
    prepare: (sql) => database.prepare(sql),
    batch: (statements) => ((queries += statements.length), database.batch(statements)),
  };
  const description =
    "Translates legal documents between forty languages, keeping tables, fonts and page layout intact";
  await crawled({ [A]: many(A, 1000, { description }) }, { store: d1Store(counting) });
  const toAdd = queries;

  // A new isolate also makes sure that the table exists.
  const registry = await crawled({}, { store: d1Store(counting) });
  const search = `${description} ${Array.from({ length: 400 }, (_, number) => number).join(" ")}`;
  assert.equal((await rankedIds(registry, search)).length, 10);
  t.diagnostic(`${toAdd} queries to add, and ${queries - toAdd} to search`);
  assert.ok(toAdd <= 50 && queries - toAdd <= 50);
});
