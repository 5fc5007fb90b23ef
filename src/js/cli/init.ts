// `skill-sharing init`
import { writeFile } from "node:fs/promises";
import { type SkillDescriptor, serializeDescriptor } from "../load-inline.js";
import { UsageError } from "./failure.js";
import { describeSystemError } from "./files.js";
import { asArgument } from "./shell-words.js";
import { stdout, printable, toJson } from "./terminal.js";

const STARTER: SkillDescriptor = {
  protocol: { version: "1.0.0" },
  id: "com.example.shout-v1",
  name: "Shout",
  version: "1.0.0",
  capability_type: "api",
  description: "Upper-cases a text.",
  provider: { name: "Example", url: "https://example.com" },
  endpoint: {
    url: "https://example.com/skills/com.example.shout-v1/invoke",
    method: "POST",
    status_url: "https://example.com/invocations/{execution_id}",
    timeout_ms: 30_000,
  },
  inputs: [{ name: "text", type: "string", description: "What to shout", required: true }],
  output: { content_type: "application/json", description: "The text in upper case" },
  auth: { type: "none" },
  access: "public",
};

export async function init(file: string, flags: { json?: boolean }): Promise<void> {
  const text = serializeDescriptor(STARTER);
  if (file === "-") return stdout.line(text);
  // With "wx", the write fails if a file or a link is already there, so no separate check can race with it.
  await writeFile(file, `${text}\n`, { flag: "wx" }).catch((error) => {
    throw new UsageError(
      `Cannot write ${file}: ${describeSystemError(error)}. Nothing was changed. Name another file.`,
    );
  });
  if (flags.json) return stdout.line(toJson({ file }));
  // Someone who has started us through npx does not have the command on their PATH.
  const command = `${process.env.npm_command === "exec" ? "npx " : ""}skill-sharing validate ${asArgument(file)}`;
  stdout.line(printable(`Wrote ${file}. Edit it, and then check it with: ${command}`));
}
