// findSkills against MiniSearch on 10,000 entries, and a registry's ranked search of 100,000 entries against 10,000.
import assert from "node:assert/strict";
import { Miniflare } from "miniflare";
import MiniSearch from "minisearch";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { createRegistry, d1Store, memoryStore } from "skill-sharing/registry";
import { findSkills } from "skill-sharing/tools";
import { inRounds, show } from "./figures.js";

const PER_PROVIDER = 1000;
const VOCABULARY = 20_000;
const LIMIT = 5;
const SYLLABLES = [..."bdfgklmnprstvz"].flatMap((consonant) => [..."aeiou"].map((vowel) => consonant + vowel));
const random = xoroshiro128plus(1);

/** @param {string[]} choices */
const pick = (choices) => choices[uniformInt(random, 0, choices.length - 1)];
const stems = Array.from({ length: VOCABULARY }, () => `${pick(SYLLABLES)}${pick(SYLLABLES)}${pick(SYLLABLES)}t`);

/** As in real text, the nth most common word comes about 1/n as often as the first. */
function anyWord() {
  const rank = Math.floor(VOCABULARY ** (uniformInt(random, 0, 999_999) / 1_000_000));
  return `${stems[rank]}${pick(["", "", "s", "ing"])}`;
}

/** @param {number} length */
const anyWords = (length) => Array.from({ length }, anyWord).join(" ");

const providers = Array.from({ length: 100 }, (_, number) =>
  Array.from({ length: PER_PROVIDER }, (_entry, index) => ({
    id: `p${number}.${anyWord()}-${index}`,
    name: anyWords(2),
    capability_type: "api",
    description: anyWords(uniformInt(random, 6, 18)),
    descriptor_url: `https://p${number}.example/skills/${index}`,
    access: "public",
    version: "1.0.0",
  })),
);
const queries = Array.from({ length: 50 }, () => anyWords(6));

/** @param {() => unknown} work */
async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * Returns the mean time of a query.
 * @param {(query: string) => unknown[] | Promise<unknown[]>} search
 */
async function timeQueries(search, asked = queries) {
  const total = await time(async () => {
    for (const query of asked) assert.equal((await search(query)).length, LIMIT);
  });
  return total / asked.length;
}

async function compareWithMiniSearch() {
  const skills = providers.slice(0, 10).flat();
  let round = 0;
  let peer = new MiniSearch({ fields: [] });
  const askPeer = (/** @type {string} */ query) => peer.search(query).slice(0, LIMIT);
  const askOurs = (/** @type {string} */ query) => findSkills(skills, query, { limit: LIMIT });
  const { of, ratio } = await inRounds(7, {
    peerFirst: () =>
      time(() => {
        peer = new MiniSearch({ fields: ["id", "name", "description"] });
        peer.addAll(skills);
        askPeer(String(queries[0]));
      }),
    oursFirst() {
      // A changed entry makes findSkills index the whole list again.
      Object.assign(skills[0] ?? {}, { name: `Round ${round++}` });
      return time(() => askOurs(String(queries[0])));
    },
    peerLater: () => timeQueries(askPeer),
    oursLater: () => timeQueries(askOurs),
  });
  const row = (/** @type {string} */ step) => ({
    "findSkills, ms": of(`ours${step}`),
    "MiniSearch, ms": of(`peer${step}`),
    "times as fast": ratio(`peer${step}`, `ours${step}`),
  });
  show("10,000 entries", { "indexing and a first query": row("First"), "each later query": row("Later") });
}

/**
 * Returns a function that searches a registry of so many entries.
 * @param {import("skill-sharing/registry").Store} store
 * @param {number} entries
 */
async function filled(store, entries) {
  let skills = providers[0];
  const fetch = () => Response.json({ protocol: { version: "1.0.0" }, provider: { name: "Provider" }, skills });
  const registry = createRegistry({ store, fetch });
  for (let number = 0; number < entries / PER_PROVIDER; number++) {
    skills = providers[number];
    await registry.add(`p${number}.example`);
  }
  return async (/** @type {string} */ search) => {
    const url = `https://r.example/skills?${new URLSearchParams({ search, limit: String(LIMIT) })}`;
    return /** @type {{ id: string }[]} */ ((await (await registry.fetch(new Request(url))).json()).skills);
  };
}

/**
 * Returns the percentage of findSkills's best five that the registry finds too.
 * @param {(query: string) => Promise<{ id: string }[]>} search
 * @param {number} entries
 */
async function agreement(search, entries) {
  const skills = providers.slice(0, entries / PER_PROVIDER).flat();
  let shared = 0;
  for (const query of queries) {
    const found = (await search(query)).map(({ id }) => id);
    shared += (await findSkills(skills, query, { limit: LIMIT })).filter(({ id }) => found.includes(id)).length;
  }
  return (100 * shared) / (LIMIT * queries.length);
}

/** @param {(name: string) => Promise<import("skill-sharing/registry").Store>} open */
async function compareSizes(open) {
  const small = await filled(await open("SMALL"), 10_000);
  const large = await filled(await open("LARGE"), 100_000);
  const asked = queries.slice(0, 10);
  const { of, ratio } = await inRounds(7, {
    small: () => timeQueries(small, asked),
    large: () => timeQueries(large, asked),
  });
  return {
    "10,000, ms": of("small"),
    "100,000, ms": of("large"),
    ratio: ratio("large", "small"),
    "10,000, % agree": await agreement(small, 10_000),
    "100,000, % agree": await agreement(large, 100_000),
  };
}

await compareWithMiniSearch();
show("A registry", { memory: await compareSizes(async () => memoryStore({ capacity: 100_000_000 })) });

const workerd = new Miniflare({
  cf: false,
  modules: true,
  script: "export default {}",
  d1Databases: ["SMALL", "LARGE"],
});
show("A registry", { D1: await compareSizes(async (name) => d1Store(await workerd.getD1Database(name))) });
await workerd.dispose();
