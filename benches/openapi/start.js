// Imports one document, as a server does when it starts, and prints what that took.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

const MB = 1e6;
const bareProcess = process.memoryUsage().rss;
const { fromOpenApi } = await import("skill-sharing/openapi");
const { createProvider } = await import("skill-sharing/provider");
const text = gunzipSync(readFileSync(String(process.argv[2]))).toString();

const start = performance.now();
const { provider, skills } = fromOpenApi(text);
const imported = performance.now();
const handler = createProvider({ provider, skills });
const index = await handler.fetch(new Request("https://a.example/.well-known/skill-sharing"));
const ready = performance.now();
if (!index.ok) throw new Error(await index.text());

// Memory is read before the peer runs, so that only ours counts.
const peak = process.resourceUsage().maxRSS * 1024;
globalThis.gc?.();
const { heapUsed, external } = process.memoryUsage();

const parseStart = performance.now();
JSON.parse(text);
const parseMs = performance.now() - parseStart;

const figures = {
  skills: skills.length,
  "JSON.parse ms": parseMs,
  "import ms": imported - start,
  "ready ms": ready - start,
  "ready / JSON.parse": (ready - start) / parseMs,
  "peak MB": peak / MB,
  "over bare Node MB": (peak - bareProcess) / MB,
  "heap and wasm MB": (heapUsed + external) / MB,
};
console.log(JSON.stringify(figures));
