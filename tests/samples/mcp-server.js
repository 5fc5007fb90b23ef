// A provider and its MCP handler, for any runtime. `/runs` tells what its skills have done.
import { createMcpHandler } from "skill-sharing/mcp";
import { SkillError, createProvider, memoryStore } from "skill-sharing/provider";

const PRINCIPALS = { "key-of-ann": { id: "ann", scopes: ["admin"] }, "key-of-bob": { id: "bob" } };
const GUARDED = { auth: { type: "api_key" } };
const runs = [];

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const input = (name, type, schema) => ({ name, type, description: name, required: true, schema });

function skill(name, run, members) {
  const about = { id: `a.${name}`, name, version: "1.0.0", capability_type: "api", description: name, inputs: [] };
  return { ...about, ...members, run: (inputs, context) => (runs.push(name), run(inputs, context)) };
}

async function workUntilAborted(_inputs, { progress, signal }) {
  for (let done = 1; done <= 200 && !signal.aborted; done++) {
    progress({ done, total: 200, message: "Working" });
    await sleep(50);
  }
  runs.push(signal.aborted ? "aborted" : "finished");
}

const provider = createProvider((env) => ({
  provider: { name: env.NAME },
  store: memoryStore(),
  onError() {},
  authenticate: ({ headers }) => PRINCIPALS[headers.get("X-API-Key")],
  beforeRun: ({ skillId }) => (skillId === "a.limited" ? (runs.push("refused"), { retryAfterMs: 1000 }) : undefined),
  skills: [
    skill("shout", ({ text }) => ({ text: text.toUpperCase() }), {
      inputs: [input("text", "string", { pattern: "^[a-zé]+$" })],
    }),
    skill("picture", () => Uint8Array.from({ length: 20_000 }, (_, at) => [0xff, 0xd8, 0xff][at] ?? at % 256), {
      output: { content_type: "image/png" },
    }),
    skill("decline", () => Promise.reject(new SkillError("EXECUTION_FAILED", "Out of stock."))),
    skill("crash", () => Promise.reject(new Error("password=hunter2"))),
    skill("limited", () => "ran"),
    skill("slow", workUntilAborted),
    skill("whoami", (_inputs, { principal }) => principal.id, { ...GUARDED, access: "restricted" }),
    skill("secret", () => "hidden", {
      ...GUARDED,
      access: "private",
      scopes: ["admin"],
      inputs: [input("n", "number")],
    }),
  ],
}));
const mcp = createMcpHandler(provider);

export default {
  fetch: (request, env, context) =>
    request.url.endsWith("/runs") ? Response.json(runs.splice(0)) : mcp.fetch(request, env, context),
};
