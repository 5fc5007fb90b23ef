// A key belongs to the origin that it was typed for, and reaches no link, storage or copied code.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inflateSync } from "node:zlib";
import { memoryStore } from "skill-sharing/provider";
import { indexAt } from "../behaviour/fixtures.js";
import { DEFERRED, ID, RESTRICTED, authenticate, entry, providing, shout } from "../behaviour/server/fixtures.js";
import { open, openPage } from "../harness/playground.js";
import { serve } from "../harness/serve.js";

const KEY = "ann-secret-key";
const provider = () => serve(providing({}, { authenticate }).fetch);
const keysSentTo = ({ requests }) => requests.flatMap(({ headers }) => headers["x-api-key"] ?? []);
const fieldsOf = (link) => new URLSearchParams(new URL(link).hash.slice(1));

test("a key that was typed for one address is not sent to the next", async (t) => {
  const [first, second] = [await provider(), await provider()];
  const { tab, field, typeKey, discover, sees } = await openPage(t);
  await tab("Discover");
  await field("Domain or URL").fill(first.origin);
  await typeKey(KEY);
  await discover(second.origin);
  await sees(`From the index at ${second.origin}`);
  assert.equal(await field("API key").inputValue(), "");

  await discover(first.origin);
  await sees(`From the index at ${first.origin}`);
  await field("Key's header").fill("X-API-Key");
  await discover(second.origin);
  await sees(`From the index at ${second.origin}`);
  assert.deepEqual([keysSentTo(first), keysSentTo(second)], [[KEY], []]);
});

test("a key that is typed before any address belongs to the first one listed", async (t) => {
  const [first, second] = [await provider(), await provider()];
  const { tab, typeKey, discover, sees } = await openPage(t);
  await tab("Discover");
  await typeKey(KEY);
  for (const { origin } of [first, second]) {
    await discover(origin);
    await sees(`From the index at ${origin}`);
  }
  assert.deepEqual([keysSentTo(first), keysSentTo(second)], [[KEY], []]);
});

test("the page lists the origins that hold a key, and forgets one that is emptied or let go", async (t) => {
  const server = await provider();
  const { page, field, typeKey, discover, sees, press } = await openPage(t);
  const holders = page.getByRole("list", { name: "Origins that hold a key" });
  for (const forget of [() => typeKey(""), () => press(`Forget the key for ${server.origin}`)]) {
    await discover(server.origin);
    await typeKey(KEY);
    await holders.getByText(server.origin).waitFor();
    await forget();
    await holders.waitFor({ state: "detached" });
    await discover("demo.invalid");
    await discover(server.origin);
    await press("Try Shout");
    await sees("Upper-cases text");
    await page.goBack();
    assert.equal(await field("API key").inputValue(), "");
  }
  assert.deepEqual(keysSentTo(server), []);
});

test("an address's query is not saved, and is shared only after a warning", async (t) => {
  const { origin, requests } = await serve(() => open(indexAt(origin)));
  const { page, discover, sees, press, copied, stored, field } = await openPage(t);
  const address = `${origin}/index.json?api_key=${KEY}`;
  await discover(address);
  await sees("From the index");
  for (const [choice, target] of [
    ["Share without the query", `${origin}/index.json`],
    ["Share the whole address", address],
  ]) {
    await press("Share");
    await sees("This address may hold a key");
    assert.equal(fieldsOf(await copied(choice)).get("target"), target);
  }
  assert.doesNotMatch(await stored(), /ann-secret/);
  assert.equal(await page.locator(`a[href*="${KEY}"]`).count(), 0);

  await page.reload();
  await sees("without any query");
  assert.deepEqual([await field("Domain or URL").inputValue(), requests.length], [`${origin}/index.json`, 1]);
});

test("a key that a server echoes reaches no link, storage or copied code", async (t) => {
  const skills = providing({ description: `Made for ${KEY}`, inputs: [] });
  const { origin } = await serve((request) => {
    const echoing = entry(origin, ID, {
      description: `Made for ${KEY}`,
      descriptor_url: `${origin}/skills/${ID}?k=${KEY}`,
    });
    if (request.method !== "GET" || request.url.includes("/skills/")) return skills.fetch(request);
    return open({ ...indexAt(origin), skills: [echoing] });
  });
  for (const isInQuery of [false, true]) {
    const { page, tab, field, typeKey, discover, press, sees, copied, stored } = await openPage(t);
    await tab("Discover");
    await field("Domain or URL").fill(origin);
    if (!isInQuery) await typeKey(KEY);
    await discover(isInQuery ? `${origin}/index.json?token=${KEY}` : origin);
    await press("Try Skill");
    assert.doesNotMatch(await copied("Copy as JavaScript"), /ann-secret/);
    assert.doesNotMatch(await stored(), /ann-secret/);

    await page.goBack();
    await press("Open index in editor");
    await press("Share");
    await sees("This document holds one of your keys");
    const shared = inflateSync(
      Buffer.from(fieldsOf(await copied("Share without the key")).get("document"), "base64url"),
    );
    assert.match(String(shared), /Made for \[redacted\]/);
    await page.reload();
    assert.match(await stored(), /Made for \[redacted\]/);
    assert.doesNotMatch(shared + (await stored()), /ann-secret/);
  }
});

test("the curl command for an address that cannot be read leaves its query out", async (t) => {
  const { origin } = await serve(() => open({}, { status: 500 }));
  const { discover, copied } = await openPage(t);
  await discover(`${origin}/index.json?k=1`);
  assert.equal(await copied("Copy the curl command"), `curl -sS --globoff '${origin}/index.json'"?$QUERY"`);
});

test("a key is hidden only in a call that sent it, and a short one only in its header", async (t) => {
  const skills = [
    shout({ ...RESTRICTED, id: "a.locked", name: "Locked", inputs: [], run: () => 1609.34 }),
    shout({ inputs: [], run: () => "1609.34 and 123456" }),
  ];
  const { origin } = await serve(providing({}, { authenticate, skills }).fetch);
  const { page, discover, press, typeKey, sees, copied } = await openPage(t);
  await discover(origin);
  await press("Try Locked");
  await sees("Credentials go only to");
  await typeKey("1");
  await press("Call");
  assert.equal(await copied("Copy the output"), "1609.34");
  await page.locator(".log summary").click();
  await sees("x-api-key: [redacted]");

  await typeKey("123456");
  await page.goBack();
  await press("Try Shout");
  await press("Call");
  assert.equal(await copied("Copy the output"), "1609.34 and 123456");
});

test("a key that waits for an address does not pass to one that replaces it, nor to a retry", async (t) => {
  const [intended, other] = [await provider(), await provider()];
  const failing = await serve(() => open({}, { status: 503 }));
  const { tab, field, typeKey, discover, sees, press } = await openPage(t);
  await tab("Discover");
  await typeKey(KEY);
  await field("Domain or URL").fill(intended.origin);
  await discover(other.origin);
  await sees(`From the index at ${other.origin}`);

  await discover(failing.origin);
  await sees("in trouble");
  await field("Domain or URL").fill("");
  await typeKey(KEY);
  await field("Domain or URL").fill(intended.origin);
  await press("Try again");
  await sees("in trouble");
  assert.deepEqual([keysSentTo(other), keysSentTo(failing)], [[], []]);
});

test("only a query value whose whole name suggests a key is left out of a draft, and the page says so", async (t) => {
  const { origin } = await provider();
  const { page, paste, discover, sees, tab, copied } = await openPage(t);
  await paste('["weather", "function-key"]');
  await discover(`${origin}/.well-known/skill-sharing?keyword=weather&code=function-key`);
  await sees("From the index at");
  await tab("Validate");
  await sees("a reload would show [redacted]");
  await page.reload();
  assert.equal(await copied("Copy"), '["weather", "[redacted]"]');
});

test("forgetting a key stops the polls that carry it", async (t) => {
  const { fetch } = providing({ ...RESTRICTED, ...DEFERRED }, { authenticate, store: memoryStore() });
  const { origin, requests } = await serve(fetch);
  const { page, discover, typeKey, field, press, sees } = await openPage(t);
  await discover(origin);
  await page.getByRole("button", { name: /^Try (?!a skill)/ }).click();
  await field("text").fill("hello");
  await typeKey(KEY);
  await press("Call");
  await sees("accepted");
  await page.getByRole("button", { name: /^Forget/ }).click();
  await sees("as you had it forget the key");
  assert.deepEqual(
    requests.filter(({ url }) => url.endsWith("/cancel")),
    [],
  );
});
