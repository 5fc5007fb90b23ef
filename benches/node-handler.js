// Requests per second to one provider on Node, through `toNodeHandler` and through `@hono/node-server`.
import { fork } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { inRounds, show } from "./figures.js";
import { load } from "./load.js";

const [ROUNDS, ROUND_MS] = [5, 1000];

const skill_id = "com.example.shout-0";
const call = JSON.stringify({ caller: { id: "ifay_anonymous", type: "ifay" }, skill_id, inputs: { text: "hello" } });
const head = `POST /skills/${skill_id}/invoke HTTP/1.1\r\nHost: a.example\r\nContent-Type: application/json\r\n`;
const request = `${head}Content-Length: ${call.length}\r\n\r\n${call}`;

/** @param {string} adapter */
async function serve(adapter) {
  const { default: handler } = await import("./handlers.js");
  const listener =
    adapter === "ours"
      ? (await import("skill-sharing/node")).toNodeHandler(handler)
      : (await import("@hono/node-server")).getRequestListener((given) => handler.fetch(given));
  const server = createServer(listener).listen(0, "127.0.0.1", () => process.send?.(server.address()));
  process.on("disconnect", () => process.exit());
}

/**
 * Each adapter has a process of its own, because Hono's replaces the global `Request` and `Response`.
 * @param {string} adapter
 */
async function start(adapter) {
  const child = fork(new URL(import.meta.url), [adapter]);
  const [{ port }] = await once(child, "message");
  const rate = () => load({ port, request, expected: '"output":"HELLO"', ms: ROUND_MS });
  // This warms up.
  await rate();
  return { rate, stop: () => child.disconnect() };
}

if (process.argv[2]) await serve(process.argv[2]);
else {
  const [ours, hono] = [await start("ours"), await start("hono")];
  const rounds = await inRounds(ROUNDS, { ours: ours.rate, hono: hono.rate });
  const row = { toNodeHandler: rounds.of("ours"), hono: rounds.of("hono"), ratio: rounds.ratio("ours", "hono") };
  show("Requests per second", { "inline call": row });
  for (const { stop } of [ours, hono]) stop();
}
