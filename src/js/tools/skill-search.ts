// The skills behind `search_skills` and `call_skill`. Entries are ranked by their own text, and only the best few have
// their descriptors fetched. So a skill is shown to the model only if these credentials can read it, and it is trusted.
import { SkillError } from "../error.js";
import { type SearchableSkill, findSkills } from "../search/find-skills.js";
import type { SkillEntry } from "../types.js";
import { explainToModel } from "./advice.js";
import { Deadline, type Listing, type Loader } from "./loading.js";
import { mayBeNamed, wordsOf } from "./names.js";
import type { SkillTool } from "./skill-tool.js";

const RESULTS = 5;
/** The next best stand in for those that give no tool. */
const CANDIDATES = 15;
/** `timeoutMs` may be long for the sake of slow skills, and one provider that stalls must not hold a search as long. */
const DESCRIPTORS_MS = 10_000;
const REMEMBERED_TOOLS = 200;

export type OnSkip = (error: SkillError, entry: SkillEntry) => void;

/** An entry, with the loader that has its provider's credentials. */
interface Candidate extends SearchableSkill {
  entry: SkillEntry;
  loader: Loader;
}

interface Registry {
  address: string;
  loader: Loader;
  /** All its entries, once it has turned out not to rank them. */
  listed?: Candidate[];
}

/** Its methods reject with a `SkillError` whose message is written for the model. */
export class SkillSearch {
  #listed: Candidate[] = [];
  readonly #registries: Registry[] = [];
  /** The tools that the model was shown last, by name, so that a call goes by the descriptor that it saw. */
  readonly #shown = new Map<string, SkillTool>();

  /** `onRegistryError` hears of a registry that fails while another source has matches. */
  constructor(
    private readonly onSkip: OnSkip,
    private readonly onRegistryError?: (error: SkillError) => void,
  ) {}

  addListing({ skills, trust }: Listing, loader: Loader): void {
    const refusal = loader.refusalOfIndex(trust);
    if (refusal) for (const entry of skills) this.onSkip(refusal, entry);
    else this.#listed = this.#listed.concat(candidatesOf(skills, loader));
  }

  addRegistry(address: string, loader: Loader): void {
    this.#registries.push({ address, loader });
  }

  /** Returns the best few tools, best first. */
  async find(query: string, signal: AbortSignal | undefined): Promise<SkillTool[]> {
    const local = await findSkills(this.#listed, query, { limit: CANDIDATES });
    const lists = await this.#withRegistries(local, query, signal);
    // Scores of different sources cannot be compared, so their best are ranked again, together.
    const best = lists.length > 1 ? await findSkills(lists.flat(), query, { limit: CANDIDATES }) : lists.flat();
    return this.#load(best, RESULTS, signal);
  }

  /** The name may come from an earlier process, as when a stored conversation goes on. It is then looked up again. */
  async named(name: string, signal: AbortSignal | undefined): Promise<SkillTool> {
    const shown = this.#shown.get(name);
    if (shown) return shown;
    const couldBeIt = ({ id, loader }: Candidate) => mayBeNamed(id, name, loader.style);
    const lists = await this.#withRegistries(this.#listed.filter(couldBeIt), wordsOf(name), signal);
    const [tool] = await this.#load(lists.flat().filter(couldBeIt).slice(0, CANDIDATES), 1, signal, name);
    if (tool) return tool;
    const message = "No skill has this name, so nothing ran. Call search_skills, and give a name exactly as it does.";
    throw Object.assign(new SkillError("SKILL_NOT_FOUND", message), { reason: "not-listed" });
  }

  /** Returns `local` and each registry's best matches, without the lists that are empty. */
  async #withRegistries(local: Candidate[], query: string, signal: AbortSignal | undefined): Promise<Candidate[][]> {
    const failures: SkillError[] = [];
    const asking = this.#registries.map((registry) =>
      askRegistry(registry, query, signal).catch((error) => {
        if (!(error instanceof SkillError)) throw error;
        failures.push(error);
        return [];
      }),
    );
    const lists = [local, ...(await Promise.all(asking))].filter((list) => list.length > 0);
    if (failures[0] && lists.length === 0) throw explainToModel(failures[0]);
    for (const error of failures) this.onRegistryError?.(error);
    return lists;
  }

  /** Returns the tools of the first `count` candidates that give one, and that have `name` if it is given. */
  async #load(best: Candidate[], count: number, signal: AbortSignal | undefined, name?: string): Promise<SkillTool[]> {
    const timeoutMs = Math.min(best[0]?.loader.options.timeoutMs ?? Infinity, DESCRIPTORS_MS);
    const deadline = new Deadline(timeoutMs, "A later search will try again.");
    const tools = new Map<string, SkillTool>();
    const waiting = [...best];
    let outage: SkillError | undefined;
    while (tools.size < count && waiting.length > 0) {
      const loading = waiting.splice(0, count - tools.size).map(async ({ entry, loader }) => {
        return { entry, outcome: await loader.load(entry, deadline, signal) };
      });
      for (const { entry, outcome } of await Promise.all(loading)) {
        if (outcome instanceof SkillError) {
          this.onSkip(outcome, entry);
          if (isOutage(outcome)) outage ??= outcome;
        } else if ((name ?? outcome.definition.name) === outcome.definition.name) {
          // Two discoveries may list the same skill.
          if (!tools.has(outcome.definition.name)) tools.set(outcome.definition.name, outcome);
        }
      }
    }
    // An empty answer would tell the model that there is no such skill.
    if (outage && tools.size === 0) throw outageError(outage);
    for (const tool of tools.values()) this.#remember(tool);
    return [...tools.values()];
  }

  #remember(tool: SkillTool): void {
    this.#shown.delete(tool.definition.name);
    this.#shown.set(tool.definition.name, tool);
    const [oldest] = this.#shown.keys();
    if (oldest && this.#shown.size > REMEMBERED_TOOLS) this.#shown.delete(oldest);
  }
}

function candidatesOf(entries: SkillEntry[], loader: Loader): Candidate[] {
  return entries.map((entry) => {
    const { id, name, description, descriptor } = entry;
    return { id, name, description, descriptor, entry, loader };
  });
}

async function askRegistry(registry: Registry, search: string, signal: AbortSignal | undefined): Promise<Candidate[]> {
  const { address, loader } = registry;
  const ask = (options?: { search: string; limit: number }) =>
    loader.client.discover({ registry: address }, { ...options, descriptors: false, signal });
  if (!registry.listed) {
    const { skills, warnings } = await ask({ search, limit: CANDIDATES });
    const isRanked = !warnings.some(({ code }) => code === "search-ignored");
    if (isRanked) return candidatesOf(skills.slice(0, CANDIDATES), loader);
    // It may have obeyed `limit` all the same, so that answer is not known to be its whole list.
    registry.listed = candidatesOf((await ask()).skills, loader);
  }
  return findSkills(registry.listed, search, { limit: CANDIDATES });
}

const isOutage = ({ code }: SkillError) => code === "ENDPOINT_UNREACHABLE" || code === "INVOCATION_TIMEOUT";

function outageError(cause: SkillError): SkillError {
  const message = "A skill matches, but its provider could not be reached. Nothing ran, and you may try again later.";
  return Object.assign(new SkillError(cause.code, message, { cause }), { reason: cause.reason });
}
