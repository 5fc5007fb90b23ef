// What `npm run demo` shows: a validation, a discovery and a polled call, against a provider on loopback.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { discover, getDescriptor, invoke, validateDescriptor } from "skill-sharing";
import { toNodeHandler } from "skill-sharing/node";
import { exampleProvider } from "./provider.js";

const apiKey = randomUUID();
const server = createServer(toNodeHandler(exampleProvider(apiKey)));
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
const origin = `http://127.0.0.1:${port}`;

console.log("\n1. Validate a descriptor that has two slips");
const pastedText = JSON.stringify(await getDescriptor(`${origin}/skills/com.example.word-count-v1`), null, 2)
  .replace('"POST"', '"post"')
  .replace('"required": true', '"required": "true"');
for (const { location, message, hint } of validateDescriptor(pastedText).errors) {
  console.log(`   line ${location?.line}, column ${location?.column}: ${message}\n     ${hint}`);
}

console.log(`\n2. Discover the skills of ${origin}`);
const { skills } = await discover(origin, { type: "api" });
for (const { id, access, description } of skills) console.log(`   ${id} (${access}): ${description}`);
const [skill] = skills;
if (!skill) throw new Error("The example provider listed no skill.");

console.log(`\n3. Invoke ${skill.name}`);
const { output } = await invoke(
  skill,
  { text: "Skills are listed, described and called over plain HTTP" },
  {
    credentials: { apiKey },
    pollIntervalMs: 200,
    onEvent(event) {
      if (event.type === "response") console.log(`   ${event.method} ${new URL(event.url).pathname} → ${event.status}`);
      if (event.type === "status") console.log(`     ${event.status}`);
    },
  },
);
console.log("   output:", output);

server.close();
