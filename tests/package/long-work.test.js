// What only real requests show of long work: a cancel that crosses from one of a Worker's requests to another, and
// files and progress on D1.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { createConsumer } from "../harness/consumer.js";
import { startWorker } from "../harness/workerd.js";

let consumer, api;
before(async () => {
  consumer = await createConsumer();
  api = await consumer.load();
  consumer.write(
    "long-worker.js",
    `import { createProvider, d1Store } from "skill-sharing/provider";
    import { shout } from "./behaviour/server/fixtures.js";
    const notes = [];
    const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

    async function wait({ text }, { signal, progress }) {
      let isAborted = false;
      signal.addEventListener("abort", () => (isAborted = true));
      progress({ message: "Started" });
      for (let done = 0; !isAborted; done++) {
        await pause(20);
        if (text === "reporting") progress({ done });
      }
      notes.push(\`aborted \${text}\`);
      throw signal.reason;
    }
    const file = () => Uint8Array.from({ length: 3_000_000 }, (_, index) => index % 251);
    const provider = createProvider((env) => ({
      provider: { name: "Long" },
      store: d1Store(env.DB),
      onError: (error) => notes.push(String(error)),
      skills: [shout({ id: "wait", run: wait }), shout({ id: "file", output: { content_type: "image/png" }, run: file })],
    }));
    export default {
      fetch: (request, ...rest) => (request.url.endsWith("/notes") ? Response.json(notes) : provider.fetch(request, ...rest)),
    };`,
  );
});
after(() => consumer.remove());

async function until(holds) {
  for (let tries = 0; tries < 400 && !(await holds()); tries++) await pause(25);
  assert.ok(await holds());
}

// Before 2024-10-14, Workers ran a promise's callbacks in whichever request resolved it, which may not abort a signal.
for (const [date, text] of [
  ["2026-04-26", "silent"],
  ["2024-01-01", "reporting"],
]) {
  test(`on Workers dated ${date}, a cancel aborts a ${text} run of another request`, async (t) => {
    const { origin, close } = await startWorker(consumer, "long-worker.js", date, { d1Databases: ["DB"] });
    t.after(close);
    const notes = async () => (await fetch(`${origin}/notes`)).json();
    const execution = await api.submit(`${origin}/skills/wait`, { text });
    let hasProgress = false;
    const onEvent = ({ type }) => (hasProgress ||= type === "progress");
    await until(async () => (await api.getStatus(execution, { onEvent }), hasProgress));

    assert.equal((await api.cancel(execution)).error.code, "CANCELLED");
    await until(async () => (await notes()).length > 0);
    assert.deepEqual(await notes(), [`aborted ${text}`]);
  });
}

test("a file that is larger than a row of D1 arrives whole", async (t) => {
  const { origin, close } = await startWorker(consumer, "long-worker.js", undefined, { d1Databases: ["DB"] });
  t.after(close);
  const { output, contentType } = await api.invoke(`${origin}/skills/file`, { text: "" });
  assert.deepEqual([output.length, contentType], [3_000_000, "image/png"]);
  assert.ok(output.every((byte, index) => byte === index % 251));
});
