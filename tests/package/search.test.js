// What `findSkills` costs a process. `tests/behaviour/search.js` has what it finds.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { createConsumer } from "../harness/consumer.js";

let consumer, findSkills, glue;
before(async () => {
  ({ findSkills } = await (consumer = await createConsumer()).load("tools.js"));
  glue = await consumer.load("node_modules/skill-sharing/dist/js/wasm/search.js");
});
after(() => consumer.remove());

const listNamed = (name) =>
  Array.from({ length: 200 }, (_, id) => ({ id: `a.s${id}`, name, description: "Sends mail" }));

test("the ranker is not loaded until the first search", async () => {
  // Without a module, this returns the one that has been started, or throws if there is none.
  assert.throws(() => glue.initSync());
  await findSkills([], "mail");
  assert.ok(glue.initSync().memory);
});

test("a list is indexed once, even if it is copied, and again when it changes", async (t) => {
  const add = t.mock.method(glue.SkillIndex.prototype, "add");
  const counts = [];
  for (const name of ["One", "One", "Two", "One"]) {
    await findSkills(listNamed(name), "mail");
    counts.push(add.mock.callCount());
  }
  assert.deepEqual(counts, [200, 200, 400, 400]);
});

test("searching ever new lists leaves the ranker's memory flat", async () => {
  const bytesAfter = async (first, count) => {
    for (let number = first; number < first + count; number++) await findSkills(listNamed(`List ${number}`), "mail");
    return glue.initSync().memory.buffer.byteLength;
  };
  const atStart = await bytesAfter(1000, 50);
  assert.equal(await bytesAfter(2000, 500), atStart);
});
