// `skill-sharing invoke` and `wait`
import { statSync } from "node:fs";
import {
  type Client,
  type Discovery,
  type Execution,
  type SkillEntry,
  SkillError,
  createClient,
} from "../load-inline.js";
import { originOf } from "../wasm/core.js";
import { UsageError } from "./failure.js";
import { DOCUMENT_BYTES, readBytes, readObject } from "./files.js";
import { follow, printExecution, printResult } from "./following.js";
import { type InputFlags, readInputs } from "./inputs.js";
import { type CallFlags, optionsFor, originsFor, targetOf } from "./network.js";
import { printRejected } from "./problems.js";
import { Replay } from "./replay.js";
import { stderr } from "./terminal.js";

interface Flags extends CallFlags, InputFlags {
  wait: boolean;
  idempotencyKey?: string;
}

const EXECUTION_BYTES = 8 * DOCUMENT_BYTES;
const LISTED_IDS = 20;

const notFound = (message: string) => Object.assign(new SkillError("SKILL_NOT_FOUND", message), { reason: "http" });

function choose({ skills, rejected, url }: Discovery, id: string | undefined) {
  const [first, second] = skills.filter((skill) => id === undefined || skill.id === id);
  // With a rejected entry beside it, the one that is left may not be the one that was meant.
  if (first && !second && (id !== undefined || rejected.length === 0)) return first;
  const ids =
    skills
      .slice(0, LISTED_IDS)
      .map((skill) => skill.id)
      .join(", ") + (skills.length > LISTED_IDS ? ", …" : "");
  if (first && id === undefined) throw new UsageError(`Name the skill after the target. ${url} lists: ${ids}`);
  if (first) throw new UsageError(`Several providers have a skill ${id}. Name the provider's domain as the target.`);
  printRejected(stderr, { rejected: rejected.filter((entry) => id === undefined || entry.id === id) });
  const others = ids && ` It lists: ${ids}.`;
  throw notFound(
    `${url} lists no usable skill${id === undefined ? "" : ` ${id}`}.${others} A private one needs credentials.`,
  );
}

async function find(client: Client, replay: Replay, target: string, id: string | undefined, flags: Flags) {
  const skill = choose(await client.discover(targetOf(target, flags)), id);
  return { skill, descriptor: skill.descriptor ?? (await replay.record(() => client.getDescriptor(skill))) };
}

async function open(client: Client, file: string, id: string | undefined) {
  // The core takes a skill as bytes too. Unlike a parsed value, they keep their line numbers and all their digits.
  const skill = (await readBytes(file, DOCUMENT_BYTES)) as unknown as SkillEntry;
  const descriptor = await client.getDescriptor(skill);
  if (id !== undefined && id !== descriptor.id) throw notFound(`${file} describes ${descriptor.id}, not ${id}.`);
  return { skill, descriptor };
}

/** A missing `skill.json` is not looked up as a domain. */
const isFile = (target: string) =>
  /^[^/]*\.json$|^\.{0,2}[/\\]/i.test(target) ||
  (!target.includes("://") && statSync(target, { throwIfNoEntry: false })?.isFile());

export async function invoke(target: string, id: string | undefined, flags: Flags): Promise<void> {
  const addresses = isFile(target) ? [] : [target];
  const replay = new Replay();
  const client = createClient({ ...optionsFor(addresses, flags), fetch: replay.fetch });
  const origins = originsFor(addresses, flags);
  const inputsFor = await readInputs(flags);
  const { skill, descriptor } = await (addresses.length > 0
    ? find(client, replay, target, id, flags)
    : open(client, target, id));
  const inputs = inputsFor(descriptor);
  const { idempotencyKey } = flags;
  if (flags.wait) {
    const result = await follow(origins, (options) => client.invoke(skill, inputs, { ...options, idempotencyKey }));
    if (result) printResult(result, flags);
  } else {
    const execution = await follow(origins, (options) => client.submit(skill, inputs, { ...options, idempotencyKey }));
    if (execution) printExecution(execution, origins);
  }
}

export async function wait(file: string, flags: CallFlags): Promise<void> {
  const execution = await readObject(file, EXECUTION_BYTES);
  const addresses = [execution.origins]
    .flat()
    .filter((origin): origin is string => typeof origin === "string" && Boolean(originOf(origin)));
  const client = createClient(optionsFor(addresses, flags));
  const stored = execution as unknown as Execution;
  const result = await follow(originsFor(addresses, flags), (options) => client.waitFor(stored, options), stored);
  if (result) printResult(result, flags);
}
