// The tools that the MCP conformance suite calls, as skills. The id `test.simple.text` gives the name `test_simple_text`.
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { createMcpHandler } from "skill-sharing/mcp";
import { toNodeHandler } from "skill-sharing/node";
import { SkillError, createProvider, defineSkill, memoryStore } from "skill-sharing/provider";

const skill = (id, run, members) => defineSkill({ id, description: id, run, ...members });
const file = (id, type, text) => skill(id, () => Buffer.from(text, "latin1"), { output: { content_type: type } });

/** A caller learns of progress by polling, so each step lasts long enough for a poll on a busy machine. */
async function reportProgress(_inputs, { progress }) {
  for (const done of [0, 50, 100]) {
    progress({ done, total: 100 });
    await sleep(700);
  }
  return "Done";
}

const provider = createProvider({
  provider: { name: "Conformance" },
  store: memoryStore(),
  skills: [
    skill("test.simple.text", () => "Some text"),
    file("test.image.content", "image/png", "\x89PNG\r\n\x1a\n"),
    file("test.audio.content", "audio/wav", "RIFF\0\0\0\0WAVE"),
    file("test.embedded.resource", "application/pdf", "%PDF-1.7"),
    skill("test.error.handling", () => Promise.reject(new SkillError("EXECUTION_FAILED", "It always fails."))),
    skill("test.tool.with.progress", reportProgress),
  ],
});

export const server = createServer(toNodeHandler(createMcpHandler(provider)));
