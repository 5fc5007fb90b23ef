import { expect } from "chai";
import { discover } from "skill-sharing";
import { createRegistry } from "skill-sharing/registry";
import { findSkills } from "skill-sharing/tools";
import { fakeFetch, rejection } from "./fixtures.js";
import { ORIGIN, entry, fetchOf } from "./server/fixtures.js";

const skill = (id, description, changes) => entry(ORIGIN, id, { description, ...changes });
const billing = () => [
  skill("a.mail", "Sends an invoice by email"),
  skill("a.refundInvoice", "Pays a customer back", { capability_type: "task" }),
  skill("a.weather", "Forecasts rain"),
];
const idsOf = (skills) => skills.map(({ id }) => id);
const found = async (...args) => idsOf(await findSkills(...args));

async function registryOf(skills) {
  const registry = createRegistry({ fetch: fetchOf({ [ORIGIN]: skills }) });
  await registry.add(ORIGIN);
  return (options) => discover({ registry: "r.example" }, { ...options, fetch: (request) => registry.fetch(request) });
}

export default {
  async "findSkills gives the entries that match a sentence, best first"() {
    const skills = billing();
    const query = "Could you refund my last two invoices?";
    const best = await findSkills({ skills }, query);
    expect(best).to.have.ordered.members([skills[1], skills[0]]);
    expect(await found(skills, query, { limit: 1 })).to.eql(["a.refundInvoice"]);
    expect(await found([], query)).to.eql([]);
  },

  async "findSkills gives ten by default, and equal matches go by id"() {
    const ids = [..."zyxwvurqponl"].map((letter) => `${letter}${letter}`);
    const skills = ids.map((id) => skill(id, "Sends mail"));
    expect(await found(skills, "mail")).to.eql(ids.toSorted().slice(0, 10));
    expect(await found(skills, "mail", { limit: Infinity })).to.eql(ids.toSorted());
  },

  async "findSkills reads the tags of a descriptor, whether it is given or is in an entry"() {
    const skills = [skill("a.one", "", { descriptor: { tags: ["billing"] } }), { id: "a.two", tags: ["tax", "bills"] }];
    expect(await found([...skills, skill("a.three", "")], "bill")).to.have.members(["a.one", "a.two"]);
  },

  async "a ranked search ignores case and accents, and reads scripts that have no spaces"() {
    const texts = {
      cv: "Traduit un RÉSUMÉ",
      greek: "ΟΔΟΣ",
      wide: "ＰＤＦ",
      chinese: "文本翻译服务",
      reversed: "译翻",
      japanese: "ﾃﾞｰﾀを保存します",
      thai: "พยากรณ์อากาศวันนี้",
      korean: "번역기",
      tea: "Commande du thé vert",
      food: "Đặt đồ ăn",
    };
    const skills = Object.entries(texts).map(([id, description]) => skill(id, description));
    const search = await registryOf(skills);
    for (const [query, id] of [
      ["my resumes", "cv"],
      ["re\u0301sume\u0301", "cv"],
      ["οδός", "greek"],
      ["pdf", "wide"],
      ["请帮我翻译", "chinese"],
      ["データ", "japanese"],
      ["อากาศ", "thai"],
      ["번역", "korean"],
      // Without their accents, these would be English stop words.
      ["quel bon thé", "tea"],
      ["ăn", "food"],
    ]) {
      expect(await found(skills, query, { limit: 1 }), query).to.eql([id]);
      expect(idsOf((await search({ search: query, limit: 1 })).skills), query).to.eql([id]);
    }
  },

  async "an empty, meaningless or huge query gets an answer"() {
    const search = await registryOf(billing());
    for (const [query, ids] of [
      ["", []],
      [" ?! 🙂 \0\ud800", []],
      ["what is it", []],
      [`rain ${"x ".repeat(5_000_000)} invoice`, ["a.weather"]],
    ]) {
      expect(await found(billing(), query)).to.eql(ids);
      expect(idsOf((await search({ search: query })).skills)).to.eql(ids);
    }
  },

  async "findSkills sees every change to a list that it has searched before"() {
    const skills = billing();
    expect(await found(skills, "rain")).to.eql(["a.weather"]);
    skills[0].description = "Rain";
    expect(await found(skills, "rain")).to.eql(["a.mail", "a.weather"]);
    skills.shift();
    expect(await found(skills, "rain")).to.eql(["a.weather"]);
    skills[0].descriptor = { tags: [] };
    await found(skills, "rain");
    skills[0].descriptor.tags.push("snow");
    const pending = found(skills, "snow");
    skills.length = 0;
    expect(await pending).to.eql(["a.refundInvoice"]);
  },

  async "findSkills keeps many lists apart, searched at once and in turn"() {
    const ids = Array.from({ length: 9 }, (_, number) => `a.s${number}`);
    const lists = ids.map((id, number) => billing().toSpliced(number % 4, 0, skill(id, "Needle")));
    for (const order of [lists, lists.toReversed(), lists]) {
      const results = await Promise.all(order.map((skills) => found(skills, "needle")));
      expect(results.flat()).to.eql(order === lists ? ids : ids.toReversed());
    }
  },

  async "a misused search is a TypeError that says what to do"() {
    const fetch = fakeFetch(() => Response.json([]));
    for (const [attempt, message] of [
      [() => findSkills({ registry: "r.example" }, "a"), /discover\({ registry }, { search }\)/],
      [() => findSkills(Promise.resolve([]), "a"), /await discover/],
      [() => findSkills([null], "a"), /position 0/],
      [() => findSkills([]), /query must be a string/],
      [() => findSkills([], "a", { limit: 0 }), /options.limit must be a whole number/],
      [() => discover("a.example", { search: "a", fetch }), /findSkills/],
      [() => discover({ registry: "r.example" }, { limit: 5, fetch }), /limit needs options.search/],
      [() => discover({ registry: "r.example" }, { search: "a", limit: 1.5, fetch }), /whole number/],
      [() => discover({ registry: "r.example" }, { search: true, fetch }), /search must be a string/],
    ]) {
      const error = await rejection(attempt());
      expect(error).to.be.instanceOf(TypeError);
      expect(error.message).to.match(message);
    }
    expect(fetch.requests).to.eql([]);
  },

  async "discover gives a registry's best matches in order, and none that is private"() {
    const search = await registryOf([...billing(), skill("a.secret", "Refunds invoices", { access: "private" })]);
    const { skills, warnings, rejected } = await search({ search: "refund & invoice" });
    expect([idsOf(skills), warnings, rejected]).to.eql([["a.refundInvoice", "a.mail"], [], []]);
    expect(idsOf((await search({ search: "refund invoice", type: "api", limit: 1 })).skills)).to.eql(["a.mail"]);
  },

  async "discover warns unless a registry confirms that it ranked"({ serve }) {
    const json = { skills: billing() };
    for (const [headers, codes] of [
      [{}, ["search-ignored"]],
      [{ "skill-search": "ranked" }, []],
    ]) {
      const { origin } = await serve({ "GET /skills": [{ json, headers }] });
      const { skills, warnings } = await discover({ registry: origin }, { search: "rain", limit: 1 });
      expect([skills.length, warnings.map(({ code }) => code)]).to.eql([3, codes]);
    }
  },
};
