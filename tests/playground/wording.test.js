// The page says what is so, in its own words, and offers a button for the remedy.
import assert from "node:assert/strict";
import { test } from "node:test";
import { descriptorAt, indexAt } from "../behaviour/fixtures.js";
import { RESTRICTED, authenticate, entry, providing } from "../behaviour/server/fixtures.js";
import { open, openPage } from "../harness/playground.js";
import { serve } from "../harness/serve.js";

const API_WORDS =
  /timeoutMs|maxBytes|allow(Http|Local|Url)|credentials[:.]\s*[{o]|the option|\w+ option|validate(Index|Descriptor)|getDescriptor|parseDescriptor|confirmUnverified|waitFor|pollIntervalMs/;

const at = async (fetch) => (await serve(fetch)).origin;
const isIndexUrl = ({ url }) => url.includes("well-known");
const notFound = () => open({}, { status: 404 });

test("no message names an option or a function of the library", async (t) => {
  const { page, discover, sees, paste, tab, press } = await openPage(t);
  async function shows(text) {
    await sees(text);
    const prose = await page.locator(".failure, .aside, .problems").filter({ visible: true }).allInnerTexts();
    assert.doesNotMatch(prose.join(), API_WORDS);
  }
  const unusable = [
    entry("http://a.example", "a.plain"),
    entry("https://a.example", "a.private", { access: "private" }),
    entry("https://user:pass@a.example", "a.password"),
  ];
  for (const [target, lesson] of [
    ["http://a.example", "mixed content"],
    ["https://user:pass@a.example", "not allowed"],
    ['{"id": 1}', "no domain or URL"],
    [await at(() => open({ error: { message: "Sign in first" } }, { status: 401 })), "Sign in first"],
    [await at(() => open({}, { status: 403 })), "HTTP 403"],
    [await at(() => open("a".repeat(9_000_000))), "too large"],
    [await at(() => open(descriptorAt("https://a.example"))), "is a descriptor, not an index"],
    [await at(() => open({ ...indexAt("https://a.example"), skills: unusable })), "3 entries were rejected"],
  ]) {
    await discover(target);
    await shows(lesson);
  }
  await tab("Validate");
  await paste(unusable[0]);
  await shows("is an index entry");
  const { proof: _proof, ...unproved } = descriptorAt("https://a.example", { protocol: { version: "1.0" } });
  for (const [skill, lesson] of [
    [descriptorAt("https://a.example", { ...RESTRICTED, inputs: [] }), "This skill is not public"],
    [descriptorAt("http://a.example", { inputs: [] }), "mixed content"],
    [{ ...unproved, inputs: [] }, "not verified"],
  ]) {
    await tab("Validate");
    await paste(skill);
    await press("Try this skill");
    await press("Call");
    await shows(lesson);
  }
});

test("a failure's buttons lead to the key's field, to https, and to another attempt", async (t) => {
  let isDown = true;
  const { fetch } = providing({}, { authenticate });
  const origin = await at((request) => (isDown ? open({}, { status: 503 }) : fetch(request)));
  const { page, discover, press, sees, field } = await openPage(t);
  await discover(origin);
  await sees("HTTP 503");
  isDown = false;
  await press("Try again");
  await sees("From the index");

  await discover(await at(() => open({}, { status: 401 })));
  await press("Enter credentials");
  assert.ok(await field("API key").evaluate((input) => input === document.activeElement));

  await discover("http://demo.invalid");
  await press("Use https");
  await page.getByRole("heading", { name: "Demo provider" }).waitFor();
});

test("a failure on the network names its other causes beside CORS", async (t) => {
  const origin = await at(() => new Response(null, { status: 404 }));
  const { page, discover, sees } = await openPage(t);
  await discover(origin);
  await sees("may just as well be a 404");
  await page.context().setOffline(true);
  await discover(origin);
  await sees("You are offline");
});

test("a registry's refusal and a broken index are shown as what they are", async (t) => {
  const registry = open({ skills: [] });
  const { discover, sees, lacks } = await openPage(t);
  const headers = { "access-control-allow-origin": "*" };
  for (const [index, skills, lesson] of [
    [notFound, () => open({}, { status: 401 }), "HTTP 401"],
    [notFound, () => open({}, { status: 503 }), "HTTP 503"],
    [() => new Response('{"skills": [],}', { headers }), () => registry.clone(), "not valid JSON"],
    [() => open({ skills: [] }), () => registry.clone(), "/protocol is required"],
  ]) {
    await discover(await at((request) => (isIndexUrl(request) ? index() : skills())));
    await sees(lesson);
    await lacks(/^Registry$|no index/);
  }
});

test("a registry's cards name their hosts, and a list that may be cut short says so", async (t) => {
  const hosts = Array.from({ length: 20 }, (_, index) => `p${index}.example`);
  const skills = hosts.map((host) => entry(`https://${host}`, "a.same"));
  const { page, discover, sees, lacks } = await openPage(t);
  for (const isExposed of [false, true]) {
    const origin = await at((request) => {
      if (isIndexUrl(request)) return notFound();
      if (request.url.includes("page=2")) return open({ skills: [entry("https://last.example", "a.same")] });
      const response = open({ skills });
      response.headers.set("link", '</skills?page=2>; rel="next"');
      if (isExposed) response.headers.set("access-control-expose-headers", "Link");
      return response;
    });
    await discover(origin);
    await sees(isExposed ? "21 skills" : "20 skills");
    await (isExposed ? lacks : sees)("There may be more");
  }
  assert.deepEqual(await page.locator(".cards .host").allInnerTexts(), [...hosts, "last.example"]);
});

test("a forgery stands out on the listing and on each card", async (t) => {
  const { page, discover, sees } = await openPage(t);
  await discover("tampered.demo.invalid");
  await sees("Do not believe what it says");
  assert.equal(await page.locator(".cards .card.forged").count(), 2);
  await discover("signed.demo.invalid");
  await sees("Verified");
  assert.equal(await page.locator(".forged").count(), 0);
});
