// The Worker of docs/guides/import.md, as it is written there, bundled by Wrangler and run in workerd.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { test } from "node:test";
import { client, consumer } from "../harness/openapi.js";
import { startWorker } from "../harness/workerd.js";
import { blocksOf } from "../manual/blocks.js";

test("the guide's Worker forwards a call with its token, for a caller who has its key", async (t) => {
  copyFileSync(new URL("../samples/openapi.yaml", import.meta.url), consumer.file("api.yaml"));
  consumer.write("worker.js", blocksOf("docs/guides/import.md", "js")[1]);
  consumer.write("wrangler.jsonc", blocksOf("docs/guides/import.md", "jsonc")[0]);
  const worker = await startWorker(consumer, "wrangler.jsonc", undefined, {
    bindings: { API_TOKEN: "token-0123", CALLER_KEY: "key-0123" },
    // Every request of the Worker ends here.
    outboundService: ({ url, headers }) => Response.json([url, headers.get("authorization") === "Bearer token-0123"]),
  });
  t.after(worker.close);

  const { skills } = await client.discover(worker.origin);
  assert.deepEqual(
    skills.map(({ id }) => id),
    ["com.example.listPets", "com.example.getPhoto"],
  );
  const call = (apiKey) => client.invoke(skills[0], { country: ["no", "se"] }, { credentials: { apiKey } });
  assert.deepEqual((await call("key-0123")).output, ["https://api.pets.example/v1/pets?country=no&country=se", true]);
  await assert.rejects(call("key-4567"), { code: "AUTH_REQUIRED" });
});
