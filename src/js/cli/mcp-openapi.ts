// `mcp --openapi`: a document's operations as tools. Their provider runs in this process, with no socket.
import { type SkillEntry, createClient } from "../load-inline.js";
import { createProvider } from "../load-provider-inline.js";
import type { Loaded } from "../tools/loading.js";
import { toolOf } from "../tools/skill-tool.js";
import { printAnyError } from "./failure.js";
import { type ImportFlags, requireSkills } from "./import-flags.js";
import { importDocument } from "./import-openapi.js";
import { counted, stderr } from "./terminal.js";

/** No request to this origin leaves the process. */
const INDEX_URL = "https://openapi.invalid/.well-known/skill-sharing";

/** `isMixed` is as for `toolOf`. */
export async function importTools(source: string, flags: ImportFlags, isMixed: boolean): Promise<Loaded[]> {
  // Only the host that started this command can call the skills, so they need no key.
  const { provider: about, skills, skipped } = await importDocument(source, flags, { access: "public" });
  requireSkills(skills);
  stderr.line(`Made ${counted(skills.length, "skill")}, and skipped ${counted(skipped.length, "operation")}.`);
  const provider = createProvider({ provider: about, skills, onError: printAnyError });
  const client = createClient({ fetch: (request) => provider.fetch(request) });

  // The library's `discover` would check every descriptor again, and stop at its limit on what it reads.
  const read = async (url: string) => (await provider.fetch(new Request(url))).json();
  const entries: SkillEntry[] = (await read(INDEX_URL)).skills;
  const loaded: Loaded[] = [];
  for (const [position, entry] of entries.entries()) {
    const descriptor = await read(entry.descriptor_url);
    loaded.push({ position, entry, outcome: await toolOf(client, { ...entry, descriptor }, isMixed) });
  }
  return loaded;
}
