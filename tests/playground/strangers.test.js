// Links and documents that someone else made.
import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { descriptorAt, descriptorText } from "../behaviour/fixtures.js";
import { ID, entry, providing } from "../behaviour/server/fixtures.js";
import { open, openPage } from "../harness/playground.js";
import { serve } from "../harness/serve.js";
import keptLinks from "../samples/share-link-format-1.json" with { type: "json" };

const fragmentOf = (link) => new URL(link).hash;

test("a document goes through a link unchanged, and opening it sends nothing", async (t) => {
  const { origin, requests } = await serve(providing().fetch);
  const text = JSON.stringify(descriptorAt(origin, { name: "Café 🙂 & #=+%" }), null, 3);
  const author = await openPage(t);
  await author.paste(text);
  const reader = await openPage(t, { fragment: fragmentOf(await author.copied("Share")) });
  await reader.sees(/^Café 🙂 & #=\+%$/);
  assert.deepEqual([await reader.copied("Copy"), requests], [text, []]);
});

test("a link lists a domain by itself, but waits before any other URL, which could be a skill", async (t) => {
  const { origin, requests } = await serve(providing().fetch);
  const author = await openPage(t);
  await author.discover(origin);
  await author.sees("Shout");
  await (await openPage(t, { fragment: fragmentOf(await author.copied("Share")) })).sees("Shout");

  const target = `${origin}/skills/${ID}`;
  const { field, sees } = await openPage(t, { fragment: `#${new URLSearchParams({ v: 1, target })}` });
  await sees("Press Enter");
  assert.equal(await field("Domain or URL").inputValue(), target);
  assert.deepEqual(new Set(requests.map(({ url }) => url)), new Set(["/.well-known/skill-sharing"]));
});

test("a link that arrives in an open page never takes a typed key along", async (t) => {
  const { origin, requests } = await serve(providing().fetch);
  const { page, field, sees } = await openPage(t);
  await page.getByRole("tab", { name: "Discover" }).click();
  await page.getByText("Credentials, for").click();
  await field("API key").fill("sk-0123456789");
  await page.evaluate((target) => (location.hash = new URLSearchParams({ v: 1, target })), origin);
  await sees("Shout");
  assert.deepEqual([requests.map(({ method }) => method), await field("API key").inputValue()], [["GET"], ""]);
});

test("links of format 1 keep opening, and others say what is wrong", async (t) => {
  const kept = await openPage(t, { fragment: keptLinks.document.fragment });
  await kept.sees("Valid index");
  assert.equal(await kept.copied("Copy"), keptLinks.document.text);
  await (await openPage(t, { fragment: keptLinks.target.fragment })).sees("Demo provider");

  const holding = (text) => `#v=1&document=${deflateSync(text).toString("base64url")}`;
  for (const [fragment, problem] of [
    [holding(descriptorText).slice(0, -30), "damaged"],
    ["#v=1&document=%%%", "damaged"],
    [holding(" ".repeat(50_000_000)), "larger than 8 MiB"],
    ["#v=2&document=x", "later version"],
    ["#v", "damaged"],
  ]) {
    const { sees, lacks } = await openPage(t, { fragment });
    await sees(problem);
    await lacks("Valid descriptor");
  }
});

test("a link that was percent-encoded on its way gets a lasting message, and can be decoded", async (t) => {
  const { page, sees, lacks, press } = await openPage(t);
  await page.clock.install();
  await page.evaluate((hash) => (location.hash = hash), encodeURIComponent(keptLinks.document.fragment.slice(1)));
  await sees("percent-encoded");
  await page.clock.fastForward(60_000);
  await lacks("Valid descriptor");
  await press("Decode it and open it");
  await sees("Valid index");
});

test("a reload does not fetch an address that a link only filled in", async (t) => {
  const { origin, requests } = await serve(providing().fetch);
  for (const fields of [{ v: 1 }, { view: "discover" }]) {
    const fragment = `#${new URLSearchParams({ ...fields, target: `${origin}/skills/${ID}` })}`;
    const { page, sees } = await openPage(t, { fragment });
    await sees("Press Enter");
    await page.reload();
    await sees("Press Enter");
  }
  assert.deepEqual(requests, []);
});

test("markup and javascript: URLs in every field stay text", async (t) => {
  const MARKUP = '"><img src=x onerror=alert(1)><a href="javascript:alert(1)"><b class=planted>';
  const SCRIPT = "javascript:alert(1)//https://a.example";
  const parameter = (type, more) => ({ name: MARKUP + type, type, description: MARKUP, required: false, ...more });
  const skillAt = (origin) =>
    descriptorAt(origin, {
      id: MARKUP,
      name: MARKUP,
      description: `${MARKUP} ${SCRIPT}`,
      provider: { name: MARKUP, contact: SCRIPT, url: `https://a.example/${MARKUP}` },
      inputs: [
        parameter("string", { default: MARKUP, schema: { enum: [MARKUP] } }),
        parameter("array", { default: [MARKUP] }),
      ],
      output: { content_type: MARKUP, description: MARKUP },
      auth: { type: "custom", description: MARKUP, custom: { instructions: MARKUP, parameters: [] } },
      tags: [MARKUP, SCRIPT],
      documentation_url: `https://a.example/?${MARKUP}`,
    });
  const { origin } = await serve(({ method, url }) => {
    if (url.includes("/skills/")) return open(skillAt(origin));
    if (url.includes("well-known")) {
      const skills = [
        entry(origin, MARKUP, { name: MARKUP, description: MARKUP }),
        entry(origin, SCRIPT, { descriptor_url: SCRIPT }),
      ];
      return open({ protocol: { version: "1.0.0" }, provider: { name: MARKUP }, skills, [MARKUP]: 1 });
    }
    const reply = open({
      execution_id: MARKUP,
      status: "failed",
      error: { code: MARKUP, message: MARKUP, details: MARKUP },
    });
    return (method === "OPTIONS" && reply.headers.set("access-control-allow-headers", "*"), reply);
  });
  const { page, paste, sees, discover, press } = await openPage(t);
  async function assertOnlyText() {
    await sees("<b class=planted>");
    assert.equal(await page.locator("main img:not(.cm-widgetBuffer), .planted, main a:not([href^='http'])").count(), 0);
  }

  await paste(skillAt(origin));
  await sees("Docs");
  await assertOnlyText();
  for (const planted of [MARKUP, SCRIPT]) {
    await paste(JSON.stringify(skillAt(origin), (_, value) => (typeof value === "string" ? planted : value), 1));
    await sees(`not "${planted.slice(0, 12)}`);
    await page.locator(".cm-lintRange-error").first().hover();
    await page.locator(".cm-diagnostic").waitFor();
    assert.equal(await page.locator(".planted, main a").count(), 0);
  }
  await discover(origin);
  await sees("1 entry was rejected");
  await assertOnlyText();
  await press(`Try ${MARKUP}`);
  await press("Call");
  await sees("The skill failed");
  await assertOnlyText();
});

test("the page's policy lets no planted script or style run", async (t) => {
  const { page } = await openPage(t);
  const policy = await page.locator("meta[http-equiv]").getAttribute("content");
  assert.match(policy, /default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self';/);
});
