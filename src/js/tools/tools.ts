// Discovered skills, as tools for a model.
import { documentArgument } from "../arguments.js";
import { type Client, type ClientOptions, createClient } from "../client.js";
import type { SkillDescriptor } from "../documents.js";
import { SkillError, inCore } from "../error.js";
import { coreOptions } from "../options.js";
import { aFunction, rule } from "../rules.js";
import type { CallOptions, Discovery, InputSchema, SkillEntry, SkillEvent, Trust } from "../types.js";
import { screenTrust } from "../wasm/core.js";
import { explainToModel } from "./advice.js";
import { nameOf } from "./names.js";

export interface Tool {
  /** Stable and unique, of at most 64 letters, digits, hyphens and underscores. */
  name: string;
  title: string;
  description: string;
  inputSchema: InputSchema;
  /** Returns the skill's output. It rejects with a `SkillError` whose message is written for the model. */
  execute(this: void, inputs?: object, options?: { signal?: AbortSignal | undefined }): Promise<unknown>;
}

export interface ToolOptions extends ClientOptions {
  /** Is called for each skill that cannot become a tool. The default calls `console.warn`. */
  onSkip?: ((error: SkillError, entry: SkillEntry) => void) | undefined;
}

const DESCRIPTORS_AT_ONCE = 6;
const KEY_DOCUMENT = "/.well-known/fayid";

const someDiscoveries = rule("what discover gave, or an array of those", (value) =>
  (value as Discovery[]).every((discovery) => Array.isArray(discovery?.skills)),
);

/** Returns a tool for each skill that could be called. It fetches the descriptors that discovery has not. */
export async function toTools(discovery: Discovery | readonly Discovery[], options?: ToolOptions): Promise<Tool[]> {
  const discoveries = [discovery].flat();
  const { onSkip, ...defaults } = options ?? {};
  someDiscoveries(discoveries, "discovery");
  aFunction(onSkip ?? warn, "options.onSkip");
  const client = createClient(defaults);
  const isMixed = discoveries.length > 1 || discoveries[0]?.source === "registry";
  const entries = discoveries.flatMap(({ skills }) => skills);
  // An altered index may lead to a stranger's descriptors, which verify by themselves.
  const unverifiedIndexOf = new Map(
    discoveries.flatMap(({ skills, trust }) => (trust?.reason ? skills.map((entry) => [entry, trust] as const) : [])),
  );

  const queue = entries.entries();
  const results: (Tool | SkillError)[] = [];
  const work = async () => {
    for (const [index, entry] of queue) {
      try {
        refuseUntrusted(unverifiedIndexOf.get(entry), defaults);
        results[index] = await toolOf(client, entry, isMixed, defaults);
      } catch (error) {
        if (!(error instanceof SkillError)) throw error;
        results[index] = error;
      }
    }
  };
  await Promise.all(Array.from({ length: DESCRIPTORS_AT_ONCE }, work));

  const tools = new Map<string, Tool>();
  for (const [index, tool] of results.entries()) {
    if (tool instanceof SkillError) (onSkip ?? warn)(tool, entries[index] as SkillEntry);
    // Two discoveries may list the same skill.
    else if (!tools.has(tool.name)) tools.set(tool.name, tool);
  }
  return [...tools.values()];
}

function warn({ message }: SkillError, { descriptor_url }: SkillEntry): void {
  console.warn("skill-sharing: %s gives no tool. %s", encodeURI(descriptor_url), message);
}

async function toolOf(client: Client, entry: SkillEntry, isMixed: boolean, defaults: ClientOptions): Promise<Tool> {
  const descriptor = await client.getDescriptor(entry);
  const origin = entry.descriptor ? undefined : entry.descriptor_url;
  const trust = entry.trust ?? (await client.verifyDocument(descriptor, { origin }));
  refuseUntrusted(trust, defaults);
  const skill = { ...entry, descriptor, trust };
  return {
    name: await nameOf(descriptor.id, isMixed ? providerOf(skill) : undefined),
    title: descriptor.name,
    description: descriptor.description || descriptor.name,
    inputSchema: client.inputSchema(descriptor),
    execute: (inputs, options) => call(client, skill, inputs, { signal: options?.signal, onEvent: defaults.onEvent }),
  };
}

/** Includes where the descriptor is served from, because anyone can write another provider's URL into one. */
function providerOf({ descriptor_url, descriptor }: SkillEntry & { descriptor: SkillDescriptor }): string {
  const urls = [descriptor_url, descriptor.endpoint.url, descriptor.provider.url ?? descriptor.endpoint.url];
  return urls.map((url) => new URL(url).origin).join(" ");
}

/** A skill that could not be called must not be offered either, or a forger's description would reach the prompt. */
function refuseUntrusted(trust: Trust | undefined, options: ClientOptions): void {
  if (trust) inCore(() => screenTrust(documentArgument(trust), coreOptions(options)));
}

async function call(client: Client, skill: SkillEntry, inputs: object | undefined, options: CallOptions) {
  let mayHaveArrived = false;
  const onEvent = (event: SkillEvent) => {
    mayHaveArrived ||= event.type === "request" && !event.url.endsWith(KEY_DOCUMENT);
    return options.onEvent?.(event);
  };
  try {
    return (await client.invoke(skill, inputs, { ...options, onEvent })).output;
  } catch (error) {
    throw error instanceof SkillError ? explainToModel(error, mayHaveArrived) : error;
  }
}
