// What `discover` takes for each entry of a large index, beside `validateIndex` and `JSON.parse` on the same text.
import { discover, validateIndex } from "skill-sharing";
import { inRounds, show } from "./figures.js";
import { SETS } from "./validation/documents.js";

const [ROUNDS, ENTRIES] = [15, 10_000];
const text = SETS["index of 10,000"]?.documents[0]?.text ?? "";
const fetch = async () => new Response(text, { headers: { "content-type": "application/json" } });

/** @param {() => Promise<boolean>} work It returns whether its result was the right one. */
const timing = (work) => async () => {
  const start = performance.now();
  if (!(await work())) throw new Error("The index was not read in full.");
  return ((performance.now() - start) * 1000) / ENTRIES;
};

const measures = {
  discover: timing(async () => (await discover("shop.example", { fetch })).skills.length === ENTRIES),
  validateIndex: timing(async () => validateIndex(text).valid),
  "JSON.parse": timing(async () => JSON.parse(text).skills.length === ENTRIES),
};
// These warm up.
await inRounds(4, measures);
const { of, ratio } = await inRounds(ROUNDS, measures);

const rowOf = (/** @type {string} */ name) => [name, { µs: of(name), "against JSON.parse": ratio(name, "JSON.parse") }];
show("An index of 10,000, for each entry", Object.fromEntries(Object.keys(measures).map(rowOf)));
