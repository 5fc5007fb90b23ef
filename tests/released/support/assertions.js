// Assertions that leave room for a later release to add members and diagnostics.
import assert from "node:assert/strict";
import { inspect } from "node:util";

const show = (value) => inspect(value, { depth: 6 });
const isPlainObject = (value) => value?.constructor === Object;

/** Returns `actual` without the members that `expected` does not name. An array keeps its length. */
function narrowed(actual, expected) {
  if (expected instanceof RegExp) return typeof actual === "string" && expected.test(actual) ? expected : actual;
  if (Array.isArray(expected) && Array.isArray(actual)) return actual.map((item, at) => narrowed(item, expected[at]));
  if (!isPlainObject(expected) || typeof actual !== "object" || actual === null) return actual;
  return Object.fromEntries(Object.keys(expected).map((name) => [name, narrowed(actual[name], expected[name])]));
}

/** Checks the members that `expected` names, at any depth. A regular expression stands for a string that it matches. */
export function assertHas(actual, expected) {
  assert.deepEqual(narrowed(actual, expected), expected);
}

/** Checks that at least one item of the list has the expected members. */
export function assertLists(list, expected) {
  const isFound = list.some((item) => {
    try {
      assertHas(item, expected);
      return true;
    } catch {
      return false;
    }
  });
  assert.ok(isFound, `Expected ${show(expected)} among ${show(list)}`);
}

/** Checks that the promise rejects with a `SkillError` that has the expected members, and returns the error. */
export async function assertFails(promise, expected = {}) {
  const error = await promise.then(
    (value) => assert.fail(`Expected a SkillError, but got ${show(value)}`),
    (thrown) => thrown,
  );
  if (error?.name !== "SkillError") throw error;
  assertHas(error, expected);
  return error;
}

/** Returns the ids in sorted order, as the tests do not depend on the order of a listing. */
export const idsOf = (skills) => skills.map(({ id }) => id).toSorted();

/** Asks again until the answer is truthy. It gives up after 30 seconds, which only a broken package needs. */
export async function eventually(ask) {
  const deadline = performance.now() + 30_000;
  for (;;) {
    const answer = await ask();
    if (answer) return answer;
    assert.ok(performance.now() < deadline, `This never became true: ${ask}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
