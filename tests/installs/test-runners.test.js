// Every entry of the tarball, under Jest and Vitest with no setting but the environment.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { findOrInstallNode24 } from "../../scripts/node-24.js";
import { createConsumer } from "../harness/consumer.js";
import { startShouting } from "../harness/shouting.js";

const NODES = { "this Node": process.execPath, "Node 24": findOrInstallNode24() };

const jest = { command: ["node_modules/jest/bin/jest.js", "jest.spec", "--json", "--env"], tests: 11 };
const vitest = (name) => ({
  command: [`node_modules/${name}/vitest.mjs`, "run", "vitest.spec", "--globals", "--reporter=json", "--environment"],
  tests: 9,
});
const RUNNERS = { Jest: jest, "Vitest 4": vitest("vitest"), "Vitest 3": vitest("vitest-3") };

let consumer, provider;
before(async () => ([consumer, provider] = [await createConsumer("tests/installs/specs"), await startShouting()]));
after(() => [provider.close(), consumer.remove()]);

for (const [runner, environment, node] of [
  ["Jest", "node", "this Node"],
  ["Jest", "jsdom", "this Node"],
  ["Jest", "node", "Node 24"],
  ["Jest", "jsdom", "Node 24"],
  ["Vitest 4", "jsdom", "this Node"],
  ["Vitest 4", "jsdom", "Node 24"],
  // This one pairs jsdom's `AbortController` with Node's `Request`, which refuses its signals.
  ["Vitest 3", "jsdom", "Node 24"],
]) {
  test(`${runner}, in the environment ${environment}, on ${node}`, async () => {
    const { command, tests } = RUNNERS[runner];
    Object.assign(consumer.env, { PROVIDER: provider.origin, ENVIRONMENT: environment });
    const printed = await consumer.run(NODES[node], ...command, environment).catch(failWithOutput);
    assert.equal(JSON.parse(printed).numPassedTests, tests);
  });
}

function failWithOutput({ message, stdout }) {
  assert.fail(`${message}\n${stdout}`);
}
