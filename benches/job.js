// How late a result comes, and how many requests it takes, when the provider gives no Retry-After.
import { invoke } from "skill-sharing";
import { listen } from "../scripts/listen.js";
import sample from "../tests/samples/descriptor.json" with { type: "json" };
import { show } from "./figures.js";

/** @param {number} jobMs */
async function measure(jobMs) {
  let [requests, endsAt] = [0, Infinity];
  const server = await listen(async (request) => {
    requests++;
    if (request.method === "POST") {
      await request.text();
      endsAt = performance.now() + jobMs;
      return Response.json({ execution_id: "e1", status: "accepted" }, { status: 202 });
    }
    if (performance.now() < endsAt) return Response.json({ status: "running" });
    return Response.json({ status: "completed", ...(request.url.includes("/result/") && { output: "done" }) });
  });
  const descriptor = JSON.parse(JSON.stringify(sample).replaceAll("https://a.example", server.origin));
  const start = performance.now();
  const { output } = await invoke(descriptor, { text: "Hello" }).finally(server.close);
  if (output !== "done") throw new Error(`The output is ${output}.`);
  const ms = performance.now() - start;
  return { ms, "ms / job": ms / jobMs, requests };
}

// One length could just suit the times at which we poll.
const rows = [];
for (const jobMs of [2600, 2800, 3000, 3200, 3400]) rows.push([`a job of ${jobMs} ms`, await measure(jobMs)]);
show("Call to result", Object.fromEntries(rows));
