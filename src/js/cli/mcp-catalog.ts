// The tools that `skill-sharing mcp` serves without `--search`: one for each skill. The list grows as targets answer.
import { type ClientOptions, type Discovery, SkillError, createClient } from "../load-inline.js";
import { MESSAGE_BYTES, bytesOf } from "../mcp/results.js";
import { type Loaded, Loader } from "../tools/loading.js";
import { type ModelTool, type RunSkill, modelToolOf } from "../tools/model-tools.js";
import { type Style, toolOf } from "../tools/skill-tool.js";
import type { Imported } from "./mcp-openapi.js";
import { type Target, readTargets } from "./mcp-targets.js";
import { printSkipped } from "./problems.js";
import { stderr } from "./terminal.js";

/** Past about this many tools, models choose less well, and some hosts drop the rest. */
const MANY_SKILLS = 40;

export interface Catalog {
  /** Resolves when every target has been read or has failed, to whether there is anything to serve. */
  readonly complete: Promise<boolean>;
  /** Resolves when the list is complete, or should be given as it stands. */
  readonly ready: Promise<unknown>;
  /** Is called for each tool that is added. */
  onChange?: (() => void) | undefined;
  byName(): Map<string, ModelTool>;
}

/** What a catalog is made of. */
export interface Serving {
  targets: Target[];
  imported: Imported | undefined;
  style: Style;
  runSkill: RunSkill;
  /** The tools that come after the catalog's own. */
  extraTools: ModelTool[];
}

/** A document's tools are made before the host is answered, so that its first list has them all. */
export async function listingCatalog(serving: Serving): Promise<Catalog> {
  const { imported, style } = serving;
  const loaded: Loaded[] = [];
  if (imported) {
    // The descriptors were written in this process, so they need none of the loader's checks.
    const client = createClient(imported.options);
    for (const [position, entry] of imported.skills.entries()) {
      loaded.push({ position, entry, outcome: await toolOf(client, entry, style) });
    }
  }
  return new ListingCatalog(serving, loaded);
}

class ListingCatalog implements Catalog {
  readonly complete: Promise<boolean>;
  readonly ready: Promise<unknown>;
  onChange: (() => void) | undefined;
  /** Each target's tools, at the positions of their entries, so that the order does not depend on who answers first. */
  readonly #tools: (ModelTool | undefined)[][];
  #skillCount = 0;

  /** The `imported` tools count as one more target, which has been read. */
  constructor(
    private readonly serving: Serving,
    imported: Loaded[],
  ) {
    const { targets } = serving;
    this.#tools = Array.from({ length: targets.length + 1 }, () => []);
    this.#count(imported.length);
    for (const loaded of imported) this.#add(targets.length, loaded);
    const { complete, ready } = readTargets(targets, (...read) => this.#load(...read));
    this.complete = complete.then((wasRead) => wasRead || imported.length > 0);
    this.ready = ready;
  }

  /** Two targets may list the same skill, and then the first one's is used. */
  byName(): Map<string, ModelTool> {
    const tools = new Map<string, ModelTool>();
    for (const tool of [...this.#tools.flat(), ...this.serving.extraTools]) {
      if (tool && !tools.has(tool.definition.name)) tools.set(tool.definition.name, tool);
    }
    return tools;
  }

  #load(discovery: Discovery, options: ClientOptions, index: number): Promise<void> {
    this.#count(discovery.skills.length);
    return new Loader(options, this.serving.style).loadAll([discovery], (loaded) => this.#add(index, loaded));
  }

  #count(skills: number): void {
    const wasFew = this.#skillCount <= MANY_SKILLS;
    this.#skillCount += skills;
    if (!wasFew || this.#skillCount <= MANY_SKILLS) return;
    stderr.line(`hint: ${this.#skillCount} skills are many tools for a model. Add --search, and it gets two instead.`);
  }

  #add(index: number, { position, entry, outcome }: Loaded): void {
    const skip = (why: string) => printSkipped(entry.id, why);
    if (outcome instanceof SkillError) return skip(outcome.message);
    if (bytesOf(outcome.definition) > MESSAGE_BYTES) return skip("Its schema does not fit in an MCP message.");
    (this.#tools[index] as ModelTool[])[position] = modelToolOf(outcome, this.serving.runSkill);
    this.onChange?.();
  }
}
