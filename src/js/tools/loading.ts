// Fetches and verifies the descriptors that discoveries lack, under one deadline, and makes a tool of each.
import { type Client, type ClientOptions, createClient } from "../client.js";
import { SkillError } from "../error.js";
import type { Discovery, SkillEntry, Trust } from "../types.js";
import { originOf } from "../wasm/core.js";
import { type DescribedSkill, type SkillTool, refuseUntrusted, toolOf } from "./skill-tool.js";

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

interface Waiting {
  position: number;
  entry: SkillEntry;
  indexTrust: Trust | undefined;
}

/** Calls `onLoaded` for each entry as soon as it is settled. `isMixed` is as for `toolOf`. */
export async function loadTools(
  discoveries: readonly Discovery[],
  isMixed: boolean,
  options: ClientOptions,
  onLoaded: (loaded: Loaded) => void,
): Promise<void> {
  const client = createClient(options);
  const deadline = new Deadline(options.timeoutMs ?? DEFAULT_TIMEOUT_MS);

  async function load({ entry, indexTrust }: Waiting): Promise<SkillTool | SkillError> {
    try {
      // An altered index may lead to a stranger's descriptors, which verify by themselves.
      if (indexTrust?.reason) refuseUntrusted(indexTrust, options);
      const skill = await describe(client, entry, deadline);
      refuseUntrusted(skill.trust, options);
      return await toolOf(client, skill, isMixed);
    } catch (error) {
      if (!(error instanceof SkillError)) throw error;
      return error.reason === "deadline" ? deadline.expire(entry) : error;
    }
  }

  await fewAtATime(ORIGINS_AT_ONCE, queuesOf(discoveries), (queue) =>
    fewAtATime(DESCRIPTORS_AT_ONCE, queue, async (waiting) => {
      onLoaded({ position: waiting.position, entry: waiting.entry, outcome: await load(waiting) });
    }),
  );
}

/** Each origin has a queue of its own, so that a server that stalls does not use up the others' time. */
function queuesOf(discoveries: readonly Discovery[]): Waiting[][] {
  const entries = discoveries.flatMap(({ skills, trust }) => skills.map((entry) => ({ entry, indexTrust: trust })));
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

async function describe(client: Client, entry: SkillEntry, deadline: Deadline): Promise<DescribedSkill> {
  // A descriptor that is at hand needs no request, so it gives a tool even after the deadline.
  if (!entry.descriptor && deadline.hasPassed()) throw deadline.expire(entry);
  const descriptor = await client.getDescriptor(entry, { timeoutMs: deadline.remainingMs() });
  const origin = entry.descriptor ? undefined : entry.descriptor_url;
  const trust = entry.trust ?? (await client.verifyDocument(descriptor, { origin, timeoutMs: deadline.remainingMs() }));
  return { ...entry, descriptor, trust };
}

class Deadline {
  #endsAt: number;

  constructor(private readonly timeoutMs: number) {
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
    const message = `The deadline of ${this.timeoutMs} ms for all the descriptors passed before this one was read. Raise timeoutMs.`;
    return Object.assign(new SkillError("INVOCATION_TIMEOUT", message), { reason: "deadline", url });
  }
}
