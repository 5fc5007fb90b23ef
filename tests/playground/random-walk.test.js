// Seeded walks through the page, across several origins. Set WALKS for more of them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inflateSync } from "node:zlib";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { INDEX, RESTRICTED, authenticate, providing } from "../behaviour/server/fixtures.js";
import { openPage } from "../harness/playground.js";
import { serve } from "../harness/serve.js";

const WALKS = Number(process.env.WALKS ?? 2);
const STEPS = 60;

/** The visitor, and what they may expect of the page. */
class Walker {
  /** Each entry of the history: its view, and for Validate the number of its document. */
  entries = [{ view: "Validate", document: 0 }];
  position = 0;
  documents = [];
  document = 0;

  constructor(browser, servers, choose) {
    Object.assign(this, browser, { servers, choose });
  }

  get view() {
    return this.entries[this.position].view;
  }

  /** Notes the entry that an action has added, if it has added one. */
  async #acting(view, action) {
    const index = () => this.page.evaluate(() => navigation.currentEntry.index);
    const before = await index();
    await action();
    if ((await index()) > before) this.entries.splice(++this.position, Infinity, { view, document: this.document });
  }

  #show = (view) => this.#acting(view, () => this.tab(view));

  /** The server whose address is in the field. An empty field is filled first, so that no step is idle. */
  async #addressed() {
    const field = this.field("Domain or URL");
    if (!(await field.inputValue())) await this.steps.typeAnAddress();
    const address = await field.inputValue();
    return this.servers.find(({ origin }) => address.startsWith(`${origin}/`));
  }

  steps = {
    typeAnAddress: async () => {
      await this.#show("Discover");
      const server = this.choose(this.servers);
      await this.field("Domain or URL").fill(server.origin + this.choose(["/", `${INDEX}?api_key=${server.key}`]));
    },
    typeAKey: async () => {
      await this.#show("Discover");
      const server = await this.#addressed();
      await this.typeKey(server.key);
    },
    list: async () => {
      // A key can only go astray when the address changes, so it changes often.
      await (this.choose([true, false]) ? this.steps.typeAnAddress() : this.#show("Discover"));
      const server = await this.#addressed();
      await this.#acting("Discover", () => this.press("List skills"));
      await this.sees(`From the index at ${server.origin}/`);
    },
    try: async () => {
      await this.steps.list();
      const server = await this.#addressed();
      await this.#acting("Try a skill", () => this.press("Try Shout"));
      await this.sees(`POST ${server.origin}`);
      if (this.choose([true, false])) await this.field("API key").fill(server.key);
      await this.press("Call");
      await this.sees(/It is done|It needs valid credentials/);
      assert.doesNotMatch(await this.copied("Copy as curl"), /secret/);
    },
    edit: async () => {
      await this.#show("Validate");
      await this.paste((this.documents[this.document] = `{"edit": ${this.choose([...Array(1000).keys()])}}`));
    },
    openTheIndex: async () => {
      await this.steps.list();
      this.document = this.documents.length;
      await this.#acting("Validate", () => this.press("Open index in editor"));
      this.documents.push(await this.copied("Copy"));
    },
    goBack: () => this.position > 0 && this.#move(-1),
    goForward: () => this.position < this.entries.length - 1 && this.#move(1),
    reload: () => this.page.reload(),
    share: async () => {
      if (this.view !== "Validate") await this.steps.list();
      const hasQuery = this.view === "Discover" && (await this.field("Domain or URL").inputValue()).includes("?");
      if (hasQuery) await this.press("Share");
      const link = await this.copied(hasQuery ? "Share without the query" : "Share");
      const packed = new URLSearchParams(new URL(link).hash.slice(1)).get("document");
      assert.doesNotMatch(link + (packed && inflateSync(Buffer.from(packed, "base64url"))), /secret/);
    },
  };

  async #move(by) {
    await (by < 0 ? this.page.goBack() : this.page.goForward());
    const { view, document } = this.entries[(this.position += by)];
    if (view === "Validate") this.document = document;
    // An entry that is reached again keeps the document that the editor has now.
    this.entries[this.position].document = this.document;
  }

  async check() {
    await this.page.getByRole("tab", { name: this.view, selected: true }).waitFor();
    if (this.view === "Validate") assert.equal(await this.copied("Copy"), this.documents[this.document]);
    assert.doesNotMatch(await this.stored(), /secret/);
    for (const { key, requests } of this.servers) {
      const received = JSON.stringify(requests.map(({ url, headers }) => [url, headers]));
      assert.doesNotMatch(received.replaceAll(key, ""), /secret/);
    }
  }
}

test("no origin receives another's key, no key is stored or shared, and no edit is lost", async (t) => {
  const { fetch } = providing({ ...RESTRICTED, inputs: [], run: () => "It is done" }, { authenticate });
  const servers = [];
  for (const name of ["a", "b", "c"]) servers.push({ ...(await serve(fetch)), key: `secret-of-${name}` });

  for (let seed = 1; seed <= WALKS; seed++) {
    const random = xoroshiro128plus(seed);
    random.jump();
    const choose = (options) => options[uniformInt(random, 0, options.length - 1)];
    const walker = new Walker(await openPage(t), servers, choose);
    walker.documents.push(await walker.copied("Copy"));
    const taken = [];
    for (let step = 0; step < STEPS; step++) {
      taken.push(choose(Object.keys(walker.steps)));
      await (async () => (await walker.steps[taken.at(-1)](), walker.check()))().catch(async (cause) => {
        const shown = await walker.page.locator("main").innerText();
        throw new Error(`Seed ${seed} failed after: ${taken.join(", ")}. The page says: ${shown}`, { cause });
      });
    }
    await walker.page.close();
  }
  for (const { key, requests } of servers) assert.ok(requests.some(({ headers }) => headers["x-api-key"] === key));
});
