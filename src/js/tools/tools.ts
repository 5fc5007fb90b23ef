// Discovered skills, as tools for a model.
import { SkillError } from "../error.js";
import { optionsRule } from "../options.js";
import { aBoolean, aFiniteNumberFrom, aFunction, oneOf, rule } from "../rules.js";
import type { CallOptions, Discovery, SkillEntry } from "../types.js";
import { isUrl } from "../values.js";
import { originOf } from "../wasm/core.js";
import { CHECK_EXECUTION, callSkill, checkExecution, searchSkills } from "./fixed-tools.js";
import { Handles } from "./handles.js";
import { type Loaded, Loader } from "./loading.js";
import { type ModelTool, type RunSkill, modelToolOf, runnerWith } from "./model-tools.js";
import { SHORTEST_LIMIT } from "./names.js";
import { outputOf } from "./output.js";
import { type OnSkip, SkillSearch } from "./skill-search.js";
import type { SkillTool } from "./skill-tool.js";
import type { ExecuteOptions, Tool, ToolOptions } from "./types.js";

export type { Tool, ToolOptions };

type Discoveries = Discovery | readonly Discovery[];
type Registry = { registry: string | URL };

const someDiscoveries = rule("what discover gave, or an array of those", (value) =>
  (value as Discovery[]).every((discovery) => Array.isArray(discovery?.skills)),
);
const anAddress = rule(
  "a domain or an http(s) URL",
  (value) => (typeof value === "string" || isUrl(value)) && originOf(String(value)) !== undefined,
);

/** The client checks the other options. */
const OWN_RULES = {
  search: aBoolean,
  waitMs: aFiniteNumberFrom(0),
  dialect: oneOf(["openai-strict"]),
  maxNameLength: rule(
    `a whole number, at least ${SHORTEST_LIMIT}`,
    (value) => Number.isInteger(value) && Number(value) >= SHORTEST_LIMIT,
  ),
  onSkip: aFunction,
};

/** Returns `search_skills` and `call_skill` for a registry, which is asked at each search. */
export function toTools(from: Discoveries | Registry, options: ToolOptions & { search: true }): Promise<Tool[]>;
/** Returns a tool for each skill that could be called, or with `search` a few fixed tools for all of them. */
export function toTools(from: Discoveries, options?: ToolOptions): Promise<Tool[]>;
export async function toTools(from: Discoveries | Registry, options?: ToolOptions): Promise<Tool[]> {
  const { search, waitMs, dialect, maxNameLength, onSkip, ...defaults } = checked(from, options ?? {});
  const discoveries = isRegistry(from) ? [] : [from].flat();
  const isMixed = isRegistry(from) || discoveries.length > 1 || discoveries[0]?.source === "registry";
  const handles = typeof waitMs === "number" ? new Handles(waitMs, defaults) : undefined;
  const runSkill = runnerWith(handles);

  let tools: Tool[];
  if (search) {
    // A found skill's name and schema reach the model as text, so an API's rules for tools do not apply to them.
    const loader = new Loader(defaults, { isMixed });
    const skills = new SkillSearch(onSkip ?? warn);
    if (isRegistry(from)) skills.addRegistry(String(from.registry), loader);
    for (const discovery of discoveries) skills.addListing(discovery, loader);
    tools = [searchSkills(skills, dialect), callSkill(skills, runSkill, dialect)].map(publicTool);
  } else {
    const loader = new Loader(defaults, { isMixed, maxNameLength, reservedName: handles && CHECK_EXECUTION, dialect });
    tools = (await loadAll(loader, discoveries, onSkip ?? warn)).map((tool) => publicSkillTool(tool, runSkill));
  }
  if (handles) tools.push(publicTool(checkExecution(handles, dialect)));
  return dialect ? tools.map((tool) => ({ ...tool, strict: true })) : tools;
}

function isRegistry(from: Discoveries | Registry): from is Registry {
  return "registry" in Object(from) && !("skills" in from);
}

function checked(from: Discoveries | Registry, options: ToolOptions): ToolOptions {
  if (!isRegistry(from)) someDiscoveries([from].flat(), "discovery");
  else if (options.search) anAddress(from.registry, "registry");
  else throw new TypeError("{ registry } needs options.search. For a tool for each skill, pass what discover gave.");
  for (const [name, check] of Object.entries(OWN_RULES)) {
    const value = options[name as keyof typeof OWN_RULES] ?? undefined;
    if (value !== undefined) check(value, `options.${name}`);
  }
  return options;
}

async function loadAll(loader: Loader, discoveries: Discovery[], onSkip: OnSkip): Promise<SkillTool[]> {
  const inOrder: Loaded[] = [];
  await loader.loadAll(discoveries, (loaded) => (inOrder[loaded.position] = loaded));
  const tools = new Map<string, SkillTool>();
  for (const { entry, outcome } of inOrder) {
    if (outcome instanceof SkillError) onSkip(outcome, entry);
    // Two discoveries may list the same skill.
    else if (!tools.has(outcome.definition.name)) tools.set(outcome.definition.name, outcome);
  }
  return [...tools.values()];
}

function publicTool({ definition, run }: ModelTool): Tool {
  return { ...definition, execute: async (inputs, options) => outputOf(await run(inputs, callOptionsOf(options))) };
}

function publicSkillTool(tool: SkillTool, runSkill: RunSkill): Tool {
  const { descriptor } = tool;
  const { schema } = descriptor.output;
  return {
    ...publicTool(modelToolOf(tool, runSkill)),
    skillId: descriptor.id,
    ...(schema && { outputSchema: schema }),
  };
}

/** Frameworks pass members of their own too, such as a call's id, and those are ignored. */
function callOptionsOf(given: ExecuteOptions | undefined): CallOptions {
  const options = { signal: given?.signal ?? given?.abortSignal, idempotencyKey: given?.idempotencyKey };
  optionsRule(options, "options");
  return options;
}

function warn({ message }: SkillError, { descriptor_url }: SkillEntry): void {
  console.warn("skill-sharing: %s gives no tool. %s", encodeURI(descriptor_url), message);
}
