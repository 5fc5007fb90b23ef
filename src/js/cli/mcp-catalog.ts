// The tools that `skill-sharing mcp` serves. The list grows as the targets answer.
import { setTimeout as sleep } from "node:timers/promises";
import { type ClientOptions, type Discovery, SkillError } from "../load-inline.js";
import { type Loaded, loadTools } from "../tools/loading.js";
import type { SkillTool } from "../tools/skill-tool.js";
import { printError } from "./failure.js";
import { MESSAGE_BYTES, bytesOf } from "./mcp-results.js";
import { printRejected, printSkipped } from "./problems.js";
import { stderr } from "./terminal.js";

/** Some hosts list the tools only once, so the first list waits this long for slow targets. Hosts give up at 10 s. */
const FIRST_LIST_MS = 5000;

export interface Target {
  discover(signal: AbortSignal): Promise<Discovery>;
  options: ClientOptions;
}

export class Catalog {
  /** Resolves when every target has been read or has failed, to whether any was read. */
  readonly complete: Promise<boolean>;
  /** Resolves when the list is complete, or should be given as it stands. */
  readonly ready: Promise<unknown>;
  /** Is called for each tool that is added. */
  onChange: (() => void) | undefined;
  /** Each target's tools, at the positions of their entries, so that the order does not depend on who answers first. */
  readonly #tools: (SkillTool | undefined)[][];

  /** `signal` ends the reading of the targets. The `imported` tools count as one more target, which has been read. */
  constructor(targets: Target[], signal: AbortSignal, imported?: Loaded[]) {
    this.#tools = Array.from({ length: targets.length + (imported ? 1 : 0) }, () => []);
    for (const loaded of imported ?? []) this.#add(targets.length, loaded);
    const reads = targets.map((target, index) => this.#read(target, index, signal));
    this.complete = Promise.all(reads).then((wereRead) => Boolean(imported) || wereRead.includes(true));
    this.ready = Promise.race([Promise.allSettled(reads), sleep(FIRST_LIST_MS, undefined, { ref: false })]);
  }

  /** Two targets may list the same skill, and then the first one's is used. */
  byName(): Map<string, SkillTool> {
    const tools = new Map<string, SkillTool>();
    for (const tool of this.#tools.flat()) {
      if (tool && !tools.has(tool.definition.name)) tools.set(tool.definition.name, tool);
    }
    return tools;
  }

  async #read({ discover, options }: Target, index: number, signal: AbortSignal): Promise<boolean> {
    let discovery: Discovery;
    try {
      discovery = await discover(signal);
    } catch (error) {
      if (!(error instanceof SkillError)) throw error;
      printError(error);
      return false;
    }
    printRejected(stderr, discovery);
    // Names depend on how many targets were typed, and not on how many answer.
    const isMixed = this.#tools.length > 1 || discovery.source === "registry";
    await loadTools([discovery], isMixed, { ...options, signal }, (loaded) => this.#add(index, loaded));
    return true;
  }

  #add(index: number, { position, entry, outcome }: Loaded): void {
    const skip = (why: string) => printSkipped(entry.id, why);
    if (outcome instanceof SkillError) return skip(outcome.message);
    if (bytesOf(outcome.definition) > MESSAGE_BYTES) return skip("Its schema does not fit in an MCP message.");
    (this.#tools[index] as SkillTool[])[position] = outcome;
    this.onChange?.();
  }
}
