// The official MCP conformance suite, against `createMcpHandler` in the tarball. The suite needs Node 22 or later.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { after, before, test } from "node:test";
import { findOrInstallNode24 } from "../../scripts/node-24.js";
import { createConsumer } from "../harness/consumer.js";

const SUITE = "node_modules/@modelcontextprotocol/conformance/dist/index.js";

/**
 * The suite's other scenarios are of prompts, resources, logging, sampling, elicitation, tasks and sessions. Or they
 * want what no skill can be: a result of mixed blocks, or an input schema with conditions at its root.
 */
const IN_BOTH = [
  "tools-list",
  "tools-call-simple-text",
  "tools-call-image",
  "tools-call-audio",
  "tools-call-embedded-resource",
  "tools-call-error",
  "tools-call-with-progress",
  "dns-rebinding-protection",
];
const SCENARIOS = {
  "2025-11-25": [...IN_BOTH, "server-initialize", "ping"],
  "2026-07-28": [...IN_BOTH, "server-stateless", "server-sse-multiple-streams", "http-header-validation", "caching"],
};

/** These checks are in those scenarios, but need a feature that we do not offer. */
const EXPECTED_FAILURES = {
  "server-stateless": [
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
  ],
  caching: [
    "sep-2549-prompts-list-caching-hints",
    "sep-2549-resources-list-caching-hints",
    "sep-2549-resources-templates-list-caching-hints",
  ],
};

let consumer, server;
before(async () => {
  consumer = await createConsumer("tests/installs/conformance");
  ({ server } = await consumer.load("server.js"));
  await once(server.listen(0, "127.0.0.1"), "listening");
});
after(() => [server.close().closeAllConnections(), consumer.remove()]);

for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
  test(`revision ${revision}`, async (t) => {
    const url = `http://127.0.0.1:${server.address().port}/mcp`;
    const flags = ["--url", url, "--requirements", revision, "--output-dir", revision];
    // One run of everything is quicker than a process for each scenario. It ends with 1, for those that we leave out.
    await consumer.run(findOrInstallNode24(), SUITE, "server", ...flags).catch((error) => assert.equal(error.code, 1));
    const folders = readdirSync(consumer.file(revision));

    for (const scenario of scenarios) {
      await t.test(scenario, () => {
        const folder = folders.find((name) => new RegExp(`^server-${scenario}-\\d{4}-`).test(name));
        const checks = JSON.parse(readFileSync(consumer.file(`${revision}/${folder}/checks.json`), "utf8"));
        const failed = checks.filter(({ status }) => status === "FAILURE" || status === "WARNING");
        const said = failed.map(({ id, errorMessage }) => `${id}: ${errorMessage}`).join("\n");
        assert.deepEqual(
          failed.map(({ id }) => id),
          EXPECTED_FAILURES[scenario] ?? [],
          said,
        );
        assert.ok(checks.some(({ status }) => status === "SUCCESS"));
      });
    }
  });
}
