// Verified, unverified and unsigned, in each view.
import assert from "node:assert/strict";
import { test } from "node:test";
import { generateSigningKey } from "skill-sharing";
import { ID, providing } from "../behaviour/server/fixtures.js";
import { openPage } from "../harness/playground.js";
import { serve } from "../harness/serve.js";

test("the samples are verified as they are edited", async (t) => {
  const { sees, field } = await openPage(t);
  await sees("Unsigned Edition 1.0.0 has no proofs");
  await field("Samples").selectOption("A signed descriptor");
  await sees("Verified Its own origin signed it, with the key org_demo#key-1");
  await field("Samples").selectOption("The same, tampered with");
  await sees("Unverified The document was changed after signing");
});

test("the demo's signed skill runs, and its tampered one is refused", async (t) => {
  const { sees, field, press, discover, copied } = await openPage(t);
  for (const [host, trust, outcome] of [
    ["signed.demo.invalid", "Verified Its own origin", '"words": 2'],
    ["tampered.demo.invalid", "Unverified The document was changed", "nothing was sent to it"],
  ]) {
    await discover(host);
    await sees(trust);
    await press("Try Word count");
    await sees(trust);
    await field("text").fill("two words");
    await press("Call");
    await sees(outcome);
    assert.match(await copied("Copy as curl"), /word-count-v1\/invoke/);
  }
});

test("a real provider's keys are fetched for a pasted document only on request", async (t) => {
  const { origin, requests } = await serve((request) => provider.fetch(request));
  const provider = providing(
    {},
    { provider: { name: "A", url: origin }, signing: await generateSigningKey("org_a#1") },
  );
  const { sees, press, paste, discover } = await openPage(t);
  await paste((await provider.ask(`/skills/${ID}`)).body);
  await sees(`This fetches the keys of ${origin}`);
  assert.equal(requests.length, 0);
  await press("Verify the proof");
  await sees("with the key org_a#1");

  await discover(origin);
  await sees("with the key org_a#1");
  await press("Open index in editor");
  await sees("Valid index");
});
