// Does the work. Run as many as you like. If one dies, pg-boss gives its job to another.
import { setTimeout as sleep } from "node:timers/promises";
import { GIVEN_UP, QUEUE, boss, provider } from "./jobs.js";

/** It stands in for slow work, such as reading a scan. */
const PAGE_MS = 200;

/** @param {import("./jobs.js").Job} job */
async function countWords({ executionId, pages }) {
  let words = 0;
  for (const [done, page] of pages.entries()) {
    // It gives false once the execution has ended: the caller has cancelled, or another attempt has finished.
    const isWanted = await provider.progress(executionId, { done, total: pages.length, message: `Page ${done + 1}` });
    if (!isWanted) return console.log(`Stopped ${done} pages into a job that has ended.`);
    await sleep(PAGE_MS);
    words += page.match(/\S+/g)?.length ?? 0;
  }
  // If the store is down this rejects, and pg-boss tries the job again.
  await provider.complete(executionId, { words });
}

/** @param {import("./jobs.js").Job} job */
async function giveUp({ executionId }) {
  await provider.fail(executionId, "The document could not be read.");
}

/**
 * @param {string} queue
 * @param {(job: import("./jobs.js").Job) => Promise<void>} handle
 */
function work(queue, handle) {
  return boss.work(queue, { pollingIntervalSeconds: 0.5 }, async (jobs) => {
    for (const { data } of jobs) await handle(/** @type {import("./jobs.js").Job} */ (data));
  });
}

await work(QUEUE, countWords);
await work(GIVEN_UP, giveUp);
console.log("Waiting for jobs.");
