// `mcp --openapi`: a document's operations as skills. Their provider runs in this process, with no socket.
import type { ClientOptions, SkillEntry } from "../load-inline.js";
import { createProvider } from "../load-provider-inline.js";
import type { DescribedSkill } from "../tools/skill-tool.js";
import { printAnyError } from "./failure.js";
import { type ImportFlags, requireSkills } from "./import-flags.js";
import { importDocument } from "./import-openapi.js";
import { counted, stderr } from "./terminal.js";

/** No request to this origin leaves the process. */
const INDEX_URL = "https://openapi.invalid/.well-known/skill-sharing";

export interface Imported {
  skills: DescribedSkill[];
  /** What a client needs to reach them. */
  options: ClientOptions;
}

export async function importSkills(source: string, flags: ImportFlags): Promise<Imported> {
  // Only the host that started this command can call the skills, so they need no key.
  const { provider: about, skills, skipped } = await importDocument(source, flags, { access: "public" });
  requireSkills(skills);
  stderr.line(`Made ${counted(skills.length, "skill")}, and skipped ${counted(skipped.length, "operation")}.`);
  const provider = createProvider({ provider: about, skills, onError: printAnyError });

  // The library's `discover` would check every descriptor again, and stop at its limit on what it reads.
  const read = async (url: string) => (await provider.fetch(new Request(url))).json();
  const entries: SkillEntry[] = (await read(INDEX_URL)).skills;
  const described: DescribedSkill[] = [];
  for (const entry of entries) described.push({ ...entry, descriptor: await read(entry.descriptor_url) });
  return { skills: described, options: { fetch: (request) => provider.fetch(request) } };
}
