// One skill as a tool. `toTools` and the MCP server each present it in their own way.
import { documentArgument } from "../arguments.js";
import type { Client, ClientOptions } from "../client.js";
import type { SkillDescriptor } from "../documents.js";
import { SkillError, inCore } from "../error.js";
import { coreOptions } from "../options.js";
import type { CallOptions, Execution, Result, SkillEntry, Status, Trust } from "../types.js";
import { screenTrust } from "../wasm/core.js";
import { explainToModel } from "./advice.js";
import { type Dialect, adaptInputs } from "./dialects.js";
import { type Naming, nameOf } from "./names.js";
import type { ToolDefinition } from "./types.js";

/** A cancellation has its own time, so that it is still sent if the host leaves just after asking for it. */
const CANCEL_MS = 5000;

/** How skills are shown to a model. */
export interface Style extends Naming {
  /** Says that skills of several providers stand together, so that ids are not unique. */
  isMixed: boolean;
  dialect?: Dialect | undefined;
}

/** Its functions are the client's, but take a model's arguments, and reject with messages written for the model. */
export interface SkillTool {
  definition: ToolDefinition;
  descriptor: SkillDescriptor;
  /** The media type that the descriptor declares for the output. */
  outputType: string;
  invoke(inputs: object | undefined, options: CallOptions): Promise<Result>;
  submit(inputs: object | undefined, options: CallOptions): Promise<Execution>;
  getStatus(execution: Execution, options: CallOptions): Promise<Status>;
  waitFor(execution: Execution, options: CallOptions): Promise<Result>;
  /** Cancels an execution that this tool has started, with the same credentials. */
  cancel(execution: Execution): Promise<unknown>;
}

export type DescribedSkill = SkillEntry & { descriptor: SkillDescriptor };

export async function toolOf(client: Client, skill: DescribedSkill, style: Style): Promise<SkillTool> {
  const { descriptor } = skill;
  const { schema, restore, aliases } = adaptInputs(client.inputSchema(descriptor), style.dialect);

  async function explained<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      throw error instanceof SkillError ? explainToModel(error, aliases) : error;
    }
  }

  return {
    definition: {
      name: await nameOf(descriptor.id, style.isMixed ? providerOf(skill) : undefined, style),
      title: descriptor.name,
      description: descriptor.description || descriptor.name,
      inputSchema: schema,
    },
    descriptor,
    outputType: descriptor.output.content_type,
    invoke: (inputs, options) => explained(() => client.invoke(skill, restore(inputs), options)),
    submit: (inputs, options) => explained(() => client.submit(skill, restore(inputs), options)),
    getStatus: (execution, options) => explained(() => client.getStatus(execution, options)),
    waitFor: (execution, options) => explained(() => client.waitFor(execution, options)),
    cancel: (execution) => client.cancel(execution, { signal: AbortSignal.timeout(CANCEL_MS) }),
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
