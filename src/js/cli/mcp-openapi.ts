// `mcp --openapi`: a document's operations as a target of `mcp`. Their provider runs in this process, with no socket.
import type { Discovery } from "../load-inline.js";
import { createProvider } from "../load-provider-inline.js";
import { printAnyError } from "./failure.js";
import { type ImportFlags, requireSkills } from "./import-flags.js";
import { importDocument } from "./import-openapi.js";
import type { Target } from "./mcp-catalog.js";
import { counted, stderr } from "./terminal.js";

/** No request to this origin leaves the process. */
const ORIGIN = "https://openapi.invalid";

export async function openApiTarget(source: string, flags: ImportFlags): Promise<Target> {
  // Only the host that started this command can call the skills, so they need no key.
  const { provider: about, skills, skipped } = await importDocument(source, flags, { access: "public" });
  requireSkills(skills);
  stderr.line(`Made ${counted(skills.length, "skill")}, and skipped ${counted(skipped.length, "operation")}.`);
  const provider = createProvider({ provider: about, skills, onError: printAnyError });
  const read = async (url: string) => (await provider.fetch(new Request(url))).json();

  /** The library's `discover` would check every descriptor again, and stop at its limit on what it reads. */
  async function discover(): Promise<Discovery> {
    const entries: Discovery["skills"] = (await read(`${ORIGIN}/.well-known/skill-sharing`)).skills;
    for (const entry of entries) {
      entry.descriptor = await read(entry.descriptor_url);
      entry.trust = { status: "unsigned" };
    }
    return { source: "index", url: ORIGIN, skills: entries, rejected: [], warnings: [] };
  }
  return { discover, options: { fetch: (request) => provider.fetch(request) } };
}
