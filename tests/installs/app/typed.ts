import { SkillError, type Validation, connect, discover, invoke, validateDescriptor } from "skill-sharing";
import { type InferSkills, createProvider, defineSkill } from "skill-sharing/provider";
import { createRegistry } from "skill-sharing/registry";
import { type ToolOptions, toTools } from "skill-sharing/tools";

export const verdict: Validation = validateDescriptor("{}");

export async function call(apiKey: string): Promise<unknown> {
  const discovery = await discover("example.com", { type: "api" });
  const [skill] = discovery.skills;
  if (!skill) throw new SkillError("SKILL_NOT_FOUND", `There are ${(await toTools(discovery)).length} tools.`);
  // @ts-expect-error
  await invoke(skill, {}, { apiKey });
  return (await invoke(skill, {}, { credentials: { apiKey } })).output;
}

export async function search(options: ToolOptions): Promise<void> {
  await toTools(await discover("example.com", options), options);
  await discover({ registry: "example.com" }, { search: "refund", limit: 5 });
  // @ts-expect-error
  await discover({ registry: "example.com" }, { search: true });
}

// An object is no file, even where `Blob` and `Response` are unknown.
const count = defineSkill({ id: "count", description: "", run: () => ({ total: 1 }) });
export async function total(): Promise<number> {
  const example = await connect<InferSkills<[typeof count]>>("example.com");
  return (await example.invoke("count", {})).output.total;
}

export const handlers = [createProvider({ provider: { name: "A" }, skills: [] }).fetch, createRegistry().fetch];
