// Listing what a server offers, and explaining why that failed.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { createRegistry } from "skill-sharing/registry";
import { indexAt } from "../behaviour/fixtures.js";
import { ID, RESTRICTED, authenticate, entry, providing, shout } from "../behaviour/server/fixtures.js";
import { open, openPage } from "../harness/playground.js";
import { serve } from "../harness/serve.js";

const namesOn = (page) => page.locator(".cards h3").allInnerTexts();
const withSecret = () =>
  providing(
    {},
    { authenticate, skills: [shout(), shout({ ...RESTRICTED, id: "a.vault", name: "Vault", access: "private" })] },
  );

test("a domain, a descriptor's URL and a registry are each listed, and documents open in the editor", async (t) => {
  const provider = await serve(providing().fetch);
  const registry = createRegistry();
  await registry.add(provider.origin);
  const { origin } = await serve(registry.fetch);
  const { page, discover, sees, press } = await openPage(t);
  for (const [target, source] of [
    [`${provider.origin}/skills/${ID}`, "descriptor"],
    [origin, "registry"],
    [provider.origin.replace("http://", " "), "index"],
    [`${origin}/skills`, "registry"],
  ]) {
    await discover(target);
    await sees(`From the ${source} at`);
    assert.deepEqual(await namesOn(page), ["Shout"]);
    await press("Open in editor: Shout");
    await sees("Upper-cases text");
    await sees("Valid descriptor");
  }
  await discover(provider.origin);
  await press("Open index in editor");
  await sees("Valid index");
});

test("a key reveals a private skill, and goes only to the origin that the page named", async (t) => {
  const [first, second] = [await serve(withSecret().fetch), await serve(withSecret().fetch)];
  const { page, discover, sees, field, press, copied } = await openPage(t);
  await discover(first.origin);
  await sees(/^1 skill$/);
  await page.getByText("Credentials, for").click();
  await field("API key").fill("ann-secret");
  await sees(`Credentials go only to ${first.origin}`);
  await press("List skills");
  await sees("Vault");
  assert.doesNotMatch(await copied("Share"), /ann-secret/);
  await press("Try Vault");
  assert.equal(await field("API key").inputValue(), "ann-secret");

  await discover(second.origin);
  await sees(/^1 skill$/);
  assert.deepEqual(
    second.requests.map(({ headers }) => headers["x-api-key"]),
    [undefined],
  );
  assert.deepEqual(await page.context().storageState({ indexedDB: true }), { cookies: [], origins: [] });
  assert.equal(await page.evaluate(() => sessionStorage.length), 0);
});

test("without CORS, it names the header to add, and a curl command whose output is valid", async (t) => {
  const { origin } = await serve(providing({}, { cors: false }).fetch);
  const { page, discover, sees, copied, paste } = await openPage(t);
  await discover(origin);
  await sees("The server answers, but CORS keeps pages from reading it");
  assert.equal(await copied("Copy the headers"), "Access-Control-Allow-Origin: *");
  const { stdout } = await promisify(execFile)("sh", ["-c", await copied("Copy the curl command")], {
    env: { PATH: process.env.PATH },
  });
  await page.getByRole("tab", { name: "Validate" }).click();
  await paste(stdout);
  await sees("Valid index");
});

test("each other failure is told apart", async (t) => {
  const html = () => new Response("<!doctype html>", { headers: { "access-control-allow-origin": "*" } });
  const at = async (fetch) => (await serve(fetch)).origin;
  const { discover, sees, press } = await openPage(t);
  for (const [target, lesson] of [
    [await at(() => open({}, { status: 404 })), "There is no index or descriptor there"],
    [await at(html), "That is an HTML page"],
    [await at((_, { incoming }) => (incoming.socket.destroy(), open({}))), "The server could not be reached"],
    [await at(() => open({}, { status: 401 })), "It needs valid credentials"],
    ["http://a.example", "mixed content"],
    ["not a domain", "no domain or URL"],
    [await at(() => open({ ...indexAt("https://a.example"), provider: 1 })), "/provider must be an object"],
  ]) {
    await discover(target);
    await sees(lesson);
  }
  await press("Open in editor");
  await sees("This index has 1 error");
});

test("of 10,000 skills few are drawn, all can be found, and rejected ones have their reasons", async (t) => {
  const describe = (index) => ({ name: `Résumé ${index}`, capability_type: index % 4 ? "api" : "task" });
  const skills = Array.from({ length: 10_000 }, (_, index) =>
    entry("https://a.example", `a.s${index}`, describe(index)),
  );
  skills.push(entry("https://a.example", "a.broken", { access: "open" }));
  const { origin } = await serve(() => open({ ...indexAt(origin), skills }));
  const { page, discover, sees, field } = await openPage(t);
  await discover(origin);
  await sees("1 entry was rejected");
  await sees('/skills/10000/access must be "public"');
  await page.getByRole("button", { name: "Show more" }).click();
  await sees("9,904 left");
  await field("Type").selectOption("task");
  await sees("2,500 of 10,000 skills");
  assert.equal((await namesOn(page)).length, 48);
  await field("Search skills").fill("9996");
  await sees(/^1 of/);
  await field("Search skills").fill("RESUME 9996");
  await sees("2,500 of 10,000 skills");
  assert.equal((await namesOn(page))[0], "Résumé 9996");
});

async function openBilling(t) {
  const skills = Object.entries({
    Mailer: "Sends an invoice",
    Refunds: "Refunds an invoice",
    Weather: "Forecasts",
  }).map(([name, description]) => entry("https://a.example", `a.${name}`, { name, description }));
  const { origin } = await serve(() => open({ ...indexAt(origin), skills }));
  const opened = await openPage(t);
  await opened.discover(origin);
  await opened.sees("3 skills");
  return opened;
}

test("the search box ranks a sentence, finds half a word, and loads the ranker only when it is used", async (t) => {
  const { page, loaded, sees, field } = await openBilling(t);
  assert.doesNotMatch(loaded.join(), /search/);
  await field("Search skills").fill("I want my invoices refunded");
  await sees("2 of 3 skills");
  assert.deepEqual(await namesOn(page), ["Refunds", "Mailer"]);
  assert.match(loaded.join(), /search/);
  await field("Search skills").fill("we");
  await sees("1 of 3 skills");
  await field("Search skills").fill("");
  await sees(/^3 skills/);
});

test("if the ranker cannot be downloaded, the search box still filters", async (t) => {
  const { page, sees, field } = await openBilling(t);
  await page.route(/load-search/, (route) => route.abort());
  await field("Search skills").fill("sends invoice");
  await sees("1 of 3 skills");
});
