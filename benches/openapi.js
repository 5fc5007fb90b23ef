// From a large OpenAPI document to a ready provider: the time against `JSON.parse`, and the memory.
// The documents are public data, so INTEROP_DATA names the folder that the interop run uses.
import { execFileSync } from "node:child_process";
import { fail } from "../scripts/commands.js";
import { median, show } from "./figures.js";

const ROUNDS = 7;
const folder = process.env.INTEROP_DATA ?? fail("Usage: INTEROP_DATA=DIR npm run bench -- openapi");

/** @param {string} name */
function measure(name) {
  const file = `${folder}/openapi/real/${name}.json.gz`;
  /** @type {Record<string, number>[]} */
  const rounds = Array.from({ length: ROUNDS }, () =>
    JSON.parse(execFileSync("node", ["--expose-gc", "benches/openapi/start.js", file], { encoding: "utf8" })),
  );
  return Object.fromEntries(
    Object.keys(rounds[0] ?? {}).map((key) => [key, median(rounds.map((it) => Number(it[key])))]),
  );
}

show("A document to a ready provider, each time in a new process", {
  GitHub: measure("api.github.com"),
  Stripe: measure("stripe.com"),
});
