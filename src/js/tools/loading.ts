// Fetches and verifies the descriptors that discoveries lack, under one deadline, and makes a tool of each.
import { type Client, type ClientOptions, createClient } from "../client.js";
import { SkillError } from "../error.js";
import type { Discovery, SkillEntry, Trust } from "../types.js";
import { originOf } from "../wasm/core.js";
import { type DescribedSkill, type SkillTool, type Style, refuseUntrusted, toolOf } from "./skill-tool.js";

const DEFAULT_TIMEOUT_MS = 30_000;
const ORIGINS_AT_ONCE = 16;
const DESCRIPTORS_AT_ONCE = 6;

export interface Loaded {
  /** The entry's position among those of all the discoveries. */
  position: number;
  entry: SkillEntry;
  /** The tool, or why the skill gives none. */
  outcome: SkillTool | SkillError;
}

export type Listing = Pick<Discovery, "skills" | "trust">;

interface Waiting {
  position: number;
  entry: SkillEntry;
  indexTrust: Trust | undefined;
}

/** All its tools share one client, and so its tokens. */
export class Loader {
  readonly client: Client;

  constructor(
    readonly options: ClientOptions,
    readonly style: Style,
  ) {
    this.client = createClient(options);
  }

  /** Calls `onLoaded` for each entry as soon as it is settled. */
  async loadAll(listings: readonly Listing[], onLoaded: (loaded: Loaded) => void): Promise<void> {
    const deadline = new Deadline(this.options.timeoutMs ?? DEFAULT_TIMEOUT_MS, "Raise timeoutMs.");
    await fewAtATime(ORIGINS_AT_ONCE, queuesOf(listings), (queue) =>
      fewAtATime(DESCRIPTORS_AT_ONCE, queue, async ({ position, entry, indexTrust }) => {
        onLoaded({ position, entry, outcome: this.refusalOfIndex(indexTrust) ?? (await this.load(entry, deadline)) });
      }),
    );
  }

  async load(entry: SkillEntry, deadline: Deadline, signal?: AbortSignal): Promise<Loaded["outcome"]> {
    try {
      const skill = await describe(this.client, entry, deadline, signal);
      refuseUntrusted(skill.trust, this.options);
      return await toolOf(this.client, skill, this.style);
    } catch (error) {
      if (!(error instanceof SkillError)) throw error;
      return error.reason === "deadline" ? deadline.expire(entry) : error;
    }
  }

  /** An altered index may lead to a stranger's descriptors, which verify by themselves. */
  refusalOfIndex(trust: Trust | undefined): SkillError | undefined {
    try {
      if (trust?.reason) refuseUntrusted(trust, this.options);
      return undefined;
    } catch (error) {
      if (error instanceof SkillError) return error;
      throw error;
    }
  }
}

/** Each origin has a queue of its own, so that a server that stalls does not use up the others' time. */
function queuesOf(listings: readonly Listing[]): Waiting[][] {
  const entries = listings.flatMap(({ skills, trust }) => skills.map((entry) => ({ entry, indexTrust: trust })));
  const queues = new Map<string | undefined, Waiting[]>();
  for (const [position, { entry, indexTrust }] of entries.entries()) {
    const origin = entry.descriptor ? undefined : originOf(String(entry.descriptor_url));
    const queue = queues.get(origin) ?? [];
    queue.push({ position, entry, indexTrust });
    queues.set(origin, queue);
  }
  return [...queues.values()];
}

async function fewAtATime<T>(most: number, items: T[], work: (item: T) => Promise<void>): Promise<void> {
  const remaining = items.values();
  const worker = async () => {
    for (const item of remaining) await work(item);
  };
  await Promise.all(Array.from({ length: most }, worker));
}

async function describe(
  client: Client,
  entry: SkillEntry,
  deadline: Deadline,
  signal: AbortSignal | undefined,
): Promise<DescribedSkill> {
  // A descriptor that is at hand needs no request, so it gives a tool even after the deadline.
  if (!entry.descriptor && deadline.hasPassed()) throw deadline.expire(entry);
  const descriptor = await client.getDescriptor(entry, { timeoutMs: deadline.remainingMs(), signal });
  const origin = entry.descriptor ? undefined : entry.descriptor_url;
  const trust =
    entry.trust ?? (await client.verifyDocument(descriptor, { origin, timeoutMs: deadline.remainingMs(), signal }));
  return { ...entry, descriptor, trust };
}

/** One time limit for many descriptors. */
export class Deadline {
  #endsAt: number;

  /** `advice` ends the message of the error. */
  constructor(
    private readonly timeoutMs: number,
    private readonly advice: string,
  ) {
    this.#endsAt = performance.now() + timeoutMs;
  }

  hasPassed(): boolean {
    return performance.now() >= this.#endsAt;
  }

  /** It is at least 1, which is the least that `timeoutMs` may be. */
  remainingMs(): number {
    return Math.max(1, this.#endsAt - performance.now());
  }

  /** Returns the error for an entry that came too late. A timer may fire early, so this also ends the time left. */
  expire({ descriptor_url: url }: SkillEntry): SkillError {
    this.#endsAt = -Infinity;
    const message = `The deadline of ${this.timeoutMs} ms for all the descriptors passed before this one was read. ${this.advice}`;
    return Object.assign(new SkillError("INVOCATION_TIMEOUT", message), { reason: "deadline", url });
  }
}
