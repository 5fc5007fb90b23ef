// One skill as a tool. `toTools` and the MCP server each present it in their own way.
import { documentArgument } from "../arguments.js";
import type { Client, ClientOptions } from "../client.js";
import type { SkillDescriptor } from "../documents.js";
import { SkillError, inCore } from "../error.js";
import { coreOptions } from "../options.js";
import type { CommonOptions, Execution, InputSchema, Result, SkillEntry, Trust } from "../types.js";
import { screenTrust } from "../wasm/core.js";
import { explainToModel } from "./advice.js";
import { Aliases } from "./aliases.js";
import { nameOf } from "./names.js";
import { toolSchema } from "./schema.js";

/** What a model is told of a tool. */
export interface ToolDefinition {
  /** Stable and unique, of at most 64 letters, digits, hyphens and underscores. */
  name: string;
  title: string;
  description: string;
  /** In a form that model APIs accept, so a property may have another name than the skill's input. */
  inputSchema: InputSchema;
}

export interface SkillTool {
  definition: ToolDefinition;
  /** The media type that the descriptor declares for the output. */
  outputType: string;
  /** It rejects with a `SkillError` whose message is written for the model. */
  call(
    inputs: object | undefined,
    signal: AbortSignal | undefined,
    onEvent?: CommonOptions["onEvent"],
  ): Promise<Result>;
  /** Cancels an execution that `call` has started, with the same credentials. */
  cancel(execution: Execution, signal: AbortSignal): Promise<unknown>;
}

export type DescribedSkill = SkillEntry & { descriptor: SkillDescriptor };

/** `isMixed` says that skills of several providers stand together, so that ids are not unique. */
export async function toolOf(client: Client, skill: DescribedSkill, isMixed: boolean): Promise<SkillTool> {
  const { descriptor } = skill;
  const schema = client.inputSchema(descriptor);
  const aliases = new Aliases(schema);
  return {
    definition: {
      name: await nameOf(descriptor.id, isMixed ? providerOf(skill) : undefined),
      title: descriptor.name,
      description: descriptor.description || descriptor.name,
      inputSchema: toolSchema(schema, aliases),
    },
    outputType: descriptor.output.content_type,
    async call(inputs, signal, onEvent) {
      try {
        return await client.invoke(skill, aliases.restore(inputs), { signal, onEvent });
      } catch (error) {
        throw error instanceof SkillError ? explainToModel(error, aliases.pairs()) : error;
      }
    },
    cancel: (execution, signal) => client.cancel(execution, { signal }),
  };
}

/** Includes where the descriptor is served from, because anyone can write another provider's URL into one. */
function providerOf({ descriptor_url, descriptor }: DescribedSkill): string {
  const urls = [descriptor_url, descriptor.endpoint.url, descriptor.provider.url ?? descriptor.endpoint.url];
  return urls.map((url) => new URL(url).origin).join(" ");
}

/** A skill that could not be called must not be offered either, or a forger's description would reach the prompt. */
export function refuseUntrusted(trust: Trust | undefined, options: ClientOptions): void {
  if (trust) inCore(() => screenTrust(documentArgument(trust), coreOptions(options)));
}
