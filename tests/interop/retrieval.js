// MetaTool's tools and requests, and a registry's answers to them. Node and Deno both run this file.
import { readFileSync } from "node:fs";
import process from "node:process";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { discover } from "skill-sharing";
import { createRegistry } from "skill-sharing/registry";
import { ORIGIN, entry, fetchOf } from "../behaviour/server/fixtures.js";

const read = (name) => JSON.parse(readFileSync(`${process.env.INTEROP_DATA}/tool-retrieval/${name}`, "utf8"));

/** Each is a sentence, and the id of the tool that it needs. */
export const requests = read("queries.json");
export const tools = Object.entries(read("tools.json")).map(([id, description]) =>
  entry(ORIGIN, id, { name: id, description }),
);

const random = xoroshiro128plus(1);
const words = tools.flatMap(({ description }) => description.split(" "));
const anyWords = (length) => Array.from({ length }, () => words[uniformInt(random, 0, words.length - 1)]).join(" ");

/** The tools, among so many made of their words that a registry cannot read them all and must use its links. */
export const crowd = [
  ...tools,
  ...Array.from({ length: 1801 }, (_, id) => entry(ORIGIN, `${id}`, { name: anyWords(1), description: anyWords(15) })),
];

/** Returns the ids of the best five for each request, or for every `stride`th. */
export async function askRegistry(store, skills, stride = 1) {
  const registry = createRegistry({ store, fetch: fetchOf({ [ORIGIN]: skills }) });
  await registry.add(ORIGIN);
  const fetch = (request) => registry.fetch(request);
  const answers = [];
  for (const [search] of requests.filter((_, position) => position % stride === 0)) {
    const discovery = await discover({ registry: "r.example" }, { search, limit: 5, fetch });
    answers.push(discovery.skills.map(({ id }) => id));
  }
  return answers;
}
