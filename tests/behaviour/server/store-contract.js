// What every store must do. A case is given a new `store`, and `plant`, which writes a row as format 1 lays it out.
import { expect } from "chai";
import { createRegistry } from "skill-sharing/registry";
import keptRows from "../../samples/store-format-1.json" with { type: "json" };
import keptFile from "../../samples/store-format-2.json" with { type: "json" };
import { pause } from "../fixtures.js";
import { DAY_MS, DEFERRED, RESTRICTED, authenticate, entry, fetchOf, idsIn, pagesOf, providing } from "./fixtures.js";

const row = (key, value, lifeMs = DAY_MS) => ({ key, value, expiresAt: Date.now() + lifeMs, isFinal: false });
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));

const cases = {
  async "swap writes only over the value that it expects"({ store }) {
    const swap = (value, expected) => store.swap(row("k", value), expected);
    const results = [
      await swap("a", "x"),
      await swap("a"),
      await swap("b"),
      await swap("b", "x"),
      await swap("c", "a"),
    ];
    expect(results).to.eql([false, true, false, false, true]);
    expect(await store.get(["none", "k", "k"])).to.eql([undefined, "c", "c"]);
    expect(await store.get([])).to.eql([]);
  },

  async "of many swaps at once, of small values and large, one wins"({ store }) {
    const valueOf = (index) => `${index} `.repeat(index % 10 === 0 ? 200_000 : 1);
    await store.swap(row("held", "old"));
    for (const [key, expected] of [["new"], ["held", "old"]]) {
      const results = await times(30, (index) => store.swap(row(key, valueOf(index)), expected));
      expect(results.filter(Boolean)).to.have.length(1);
      expect((await store.get([key]))[0] === valueOf(results.indexOf(true))).to.equal(true);
    }
  },

  async "a row that has expired is absent, and its key is free"({ store }) {
    await store.swap(row("small", "a", 50));
    await store.swap(row("large", "a".repeat(400_000), 50));
    await pause(80);
    expect(await store.get(["small", "large"])).to.eql([undefined, undefined]);
    expect([await store.swap(row("small", "b"), "a"), await store.swap(row("small", "c"))]).to.eql([false, true]);
  },

  async "a value comes back whole, wherever it is split and whatever it looks like"({ store }) {
    const pointer = `parts ${crypto.randomUUID()} 2`;
    const values = ["", pointer, "🙂".repeat(200_000), `a${"🙂".repeat(200_000)}`, '"\\\n語'.repeat(1_200_000)];
    for (const [index, value] of values.entries()) {
      await store.swap(row(`k${index}`, value));
      expect((await store.get([`k${index}`]))[0] === value, `value ${index}`).to.equal(true);
    }
  },

  async "a value may hold NUL, half of a surrogate pair, or what SQL and its arrays treat as special"({ store }) {
    const values = ["a\0b", "\ud83d", "a\ude42", "\ufeffa", '\x01"a"', "\\u0000", "NULL", '{"\\,}', " $1 ? ' ", "007"];
    const rows = values.map((value, index) => [`set/${index}`, value]);
    await store.write(rows);
    expect(await store.list("set/", "", 100)).to.eql(rows);
    for (const [index, value] of values.entries()) {
      await store.swap(row("k", value), values[index - 1]);
      expect(await store.get(["k", `set/${index}`])).to.eql([value, value]);
    }
    await store.swap(row("half", "\ud83d"));
    expect(await store.swap(row("half", "b"), "\ud83e")).to.equal(false);
  },

  async "an expiry may have a fraction, and lie centuries away"({ store }) {
    expect(await store.swap(row("k", "a", DAY_MS + 0.5))).to.equal(true);
    expect(await store.swap(row("k", "b", 73_000 * DAY_MS), "a")).to.equal(true);
    expect(await store.get(["k"])).to.eql(["b"]);
  },

  async "list gives a prefix's rows in order, from a key on"({ store }) {
    const keys = ["a", "a ", "a b", "a%", "a'", "aB", "a_", "ab", "a~", "a~~"];
    await store.write([...keys.toReversed(), "A", "`", "b"].map((key) => [key, `<${key}>`]));
    await store.write([
      ["ab", null],
      ["none", null],
      ["a", ""],
    ]);
    const kept = keys.filter((key) => key !== "ab").map((key) => [key, key === "a" ? "" : `<${key}>`]);
    expect(await store.list("a", "", 100)).to.eql(kept);
    expect(await store.list("a", "a", 2)).to.eql(kept.slice(1, 3));
    expect(await store.list("a%", "", 100)).to.eql([["a%", "<a%>"]]);
    expect(await store.list("a", "z", 100)).to.eql([]);
  },

  async "thousands of rows, with the longest keys and values, go in one write"({ store }) {
    const keyOf = (index) => String(index).padStart(4, "0").padEnd(400, "k");
    const rows = Array.from({ length: 2500 }, (_, index) => [keyOf(index), index % 25 ? "" : "語".repeat(24_000)]);
    const lengths = (values) => values.map((value) => value?.length);
    await store.write(rows.toReversed());
    const listed = await store.list("", keyOf(1199), 1000);
    expect(listed.map(([key]) => key)).to.eql(rows.slice(1200, 2200).map(([key]) => key));
    const some = rows.slice(0, 500);
    expect(lengths(await store.get(some.map(([key]) => key)))).to.eql(lengths(some.map(([, value]) => value)));
    await store.write(rows.map(([key]) => [key, null]));
    expect(await store.list("", "", 1)).to.eql([]);
  },

  async "50 calls at once with one key of 3,000 characters run once"({ store }) {
    let runs = 0;
    const isolates = [1, 2].map(() => providing({ run: () => ++runs }, { store }));
    const replies = await times(50, (index) => isolates[index % 2].call({}, { "idempotency-key": "k".repeat(3000) }));
    await Promise.all(isolates.map(({ idle }) => idle()));
    expect(new Set(replies.map(({ status, body }) => `${status} ${body.execution_id}`)).size).to.equal(1);
    expect([runs, (await isolates[0].poll(replies[0].body.execution_id)).body.output]).to.eql([1, 1]);
  },

  async "when complete, fail and the timeout race, all who look see one end"({ store }) {
    const { call, poll, complete, fail, errors } = providing({ ...DEFERRED, timeout_ms: 150 }, { store });
    const ends = new Set();
    for (const headStartMs of [150, 150, 30, 15, 8, 4, 2, 1, 0, -20]) {
      const { execution_id: id, timestamps } = (await call()).body;
      await pause(Date.parse(timestamps.created_at) + 150 - headStartMs - Date.now());
      const look = async (index) => (await pause(index * 3), (await poll(id)).body);
      const [hasCompleted, hasFailed, looks] = await Promise.all([complete(id, 1), fail(id, "No"), times(6, look)]);
      await pause(Math.min(headStartMs, 30) + 5);
      const { body: last } = await poll(id);
      expect([hasCompleted, hasFailed]).to.eql([last.status === "completed", last.status === "failed"]);
      for (const seen of looks.filter(({ status }) => status !== "running")) expect(seen).to.eql(last);
      ends.add(last.status);
    }
    expect([ends.has("timeout"), ends.has("running"), errors]).to.eql([true, false, []]);
  },

  async "outputs of 100,000 characters and of 8 MB are kept"({ store }) {
    for (const output of ["語".repeat(100_000), "x".repeat(8_000_000)]) {
      const { call, poll, idle } = providing({ run: () => output }, { store });
      const { body } = await call();
      await idle();
      expect((await poll(body.execution_id)).body.output === output).to.equal(true);
    }
  },

  async "work may take 30 days, or ages"({ store }) {
    for (const timeout_ms of [30 * DAY_MS, 1e300]) {
      const { call, poll, complete } = providing({ ...DEFERRED, timeout_ms }, { store, retentionMs: timeout_ms });
      const id = (await call()).body.execution_id;
      expect([await complete(id, 1), (await poll(id)).body.output]).to.eql([true, 1]);
    }
  },

  async "an execution is gone once its retention has passed"({ store }) {
    const { call, poll, complete } = providing(DEFERRED, { store, retentionMs: 50 });
    const id = (await call()).body.execution_id;
    await pause(80);
    expect((await poll(id)).body.status).to.equal("running");
    await complete(id, 1);
    await pause(80);
    expect((await poll(id)).status).to.equal(404);
  },

  async "a registry fills, searches and empties it"({ store }) {
    const origin = "https://a.example";
    const describe = (index) => ({ description: index % 2 ? "Traduit le résumé" : "Counts" });
    const sites = {
      [origin]: Array.from({ length: 600 }, (_, index) => entry(origin, `a.s${index}`, describe(index))),
    };
    const registry = createRegistry({ store, fetch: fetchOf(sites) });
    await registry.add(origin);
    expect(await idsIn(registry)).to.have.length(600);
    expect(await idsIn(registry, "q=RESUM&type=api")).to.have.length(300);
    // Only the links lead to all four, because the registry has more entries than a search samples.
    const [best] = await pagesOf(registry, "search=r%C3%A9sum%C3%A9s+s597+s21+s333+s598&limit=4");
    // s598 has the shortest text, which counts for more than a word that half of the entries have.
    expect(best.map(({ id }) => id)).to.eql(["a.s598", "a.s21", "a.s333", "a.s597"]);
    await registry.remove(origin);
    expect(await store.list("", "", 1)).to.eql([]);
  },

  async "a refresh deletes a registry's stray rows, and no execution"({ store }) {
    const origin = "https://a.example";
    const registry = createRegistry({ store, fetch: fetchOf({ [origin]: [entry(origin, "a.one")] }) });
    const { call, poll } = providing(DEFERRED, { store });
    const { body } = await call();
    await registry.add(origin);
    const keysOf = async (...prefixes) =>
      (await Promise.all(prefixes.map((prefix) => store.list(prefix, "", 100)))).flat().map(([key]) => key);
    await store.write((await keysOf("provider/", "listed/")).map((key) => [key, null]));
    await registry.refresh();
    expect(await keysOf("entry/", "listed/", "removed/", "term/", "type/", "word/")).to.eql([]);
    expect((await poll(body.execution_id)).body.status).to.equal("running");
  },

  async "rows of format 1 keep opening"({ store, plant }) {
    await store.get(["made on first use"]);
    for (const kept of keptRows.rows) await plant(kept);
    const ann = { "x-api-key": "ann" };
    const { call, poll, complete } = providing({ ...RESTRICTED, ...DEFERRED }, { store, authenticate });
    for (const response of keptRows.responses) expect((await poll(response.execution_id, ann)).body).to.eql(response);
    const running = keptRows.responses.find(({ status }) => status === "running").execution_id;
    expect((await call({}, { ...ann, "idempotency-key": "kept" })).body.execution_id).to.equal(running);
    expect(await complete(running, 1)).to.equal(true);

    const registry = createRegistry({ store, fetch: fetchOf({ "https://a.example": [] }) });
    for (const query of ["", "type=api", "q=resume"]) expect(await idsIn(registry, query)).to.eql(["a.kept"]);
    await registry.refresh();
    expect(await idsIn(registry)).to.eql([]);
  },

  async "kept rows with a file and with progress open, and new ones are written beside them"({ store, plant }) {
    await store.get(["made on first use"]);
    for (const kept of keptFile.rows) await plant(kept);
    const output = { content_type: "image/png" };
    const { call, poll, get, progress, complete } = providing({ ...DEFERRED, output }, { store });
    expect((await poll(keptFile.withProgress)).headers["skill-progress"]).to.include("done=3&total=10");
    const { output: bytes, contentType } = await get(keptFile.withFile);
    expect([bytes.length > 0, contentType]).to.eql([true, "image/png"]);

    const id = (await call()).body.execution_id;
    expect(await progress(id, { done: 1 })).to.equal(true);
    expect((await poll(id)).headers["skill-progress"]).to.equal("done=1");
    await complete(id, bytes);
    expect((await get(id)).output).to.eql(bytes);
  },
};

export const names = Object.keys(cases);

/** Gives null if the case passes, and else what went wrong. */
export const runCase = (index, given) =>
  cases[names[index]](given).then(
    () => null,
    (error) => `${error}\n${error?.stack}`,
  );
