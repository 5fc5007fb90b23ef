// `skill-sharing invoke`, `wait` and `cancel`
import { type Client, type Discovery, type Execution, SkillError, type Status, createClient } from "../load-inline.js";
import { originOf } from "../wasm/core.js";
import { UsageError } from "./failure.js";
import { DOCUMENT_BYTES, isFile, readDescriptor, readObject } from "./files.js";
import { bindExecution, follow, printExecution } from "./following.js";
import { type InputFlags, readInputs } from "./inputs.js";
import { type CallFlags, optionsFor, originsFor, targetOf } from "./network.js";
import { type OutputFlags, checkOutputFile, deliverResult, printAsJson } from "./output.js";
import { printRejected } from "./problems.js";
import { Replay } from "./replay.js";
import { stderr, stdout } from "./terminal.js";

interface Flags extends CallFlags, InputFlags, OutputFlags {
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
  const skill = await readDescriptor(file);
  const descriptor = await client.getDescriptor(skill);
  if (id !== undefined && id !== descriptor.id) throw notFound(`${file} describes ${descriptor.id}, not ${id}.`);
  return { skill, descriptor };
}

export async function invoke(target: string, id: string | undefined, flags: Flags): Promise<void> {
  const addresses = isFile(target) ? [] : [target];
  const replay = new Replay();
  const client = createClient({ ...optionsFor(addresses, flags), fetch: replay.fetch });
  const origins = originsFor(addresses, flags);
  await checkOutputFile(flags);
  const inputsFor = await readInputs(flags);
  const { skill, descriptor } = await (addresses.length > 0
    ? find(client, replay, target, id, flags)
    : open(client, target, id));
  const inputs = inputsFor(descriptor);
  const { idempotencyKey } = flags;
  if (flags.wait) {
    const result = await follow(origins, (options) => client.invoke(skill, inputs, { ...options, idempotencyKey }));
    if (result) await deliverResult(result, flags);
  } else {
    const execution = await follow(origins, (options) => client.submit(skill, inputs, { ...options, idempotencyKey }));
    if (execution) printExecution(execution, origins);
  }
}

/** Secrets go to the origins that `invoke` wrote into the execution, which are those that were typed then. */
async function openExecution(file: string, flags: CallFlags) {
  const stored = await readObject(file, EXECUTION_BYTES);
  const addresses = [stored.origins]
    .flat()
    .filter((origin): origin is string => typeof origin === "string" && Boolean(originOf(origin)));
  const client = createClient(optionsFor(addresses, flags));
  return { client, execution: stored as unknown as Execution, origins: originsFor(addresses, flags) };
}

export async function wait(file: string, flags: CallFlags & OutputFlags): Promise<void> {
  await checkOutputFile(flags);
  const { client, execution, origins } = await openExecution(file, flags);
  const result = await follow(origins, (options) => client.waitFor(execution, options), execution);
  if (result) await deliverResult(result, flags);
}

function describeCancellation({ status, error }: Status): string {
  if (error?.code === "CANCELLED") return "Cancelled.";
  if (status === "completed") return "It had already completed. To get its output, run: skill-sharing wait FILE";
  if (status === "failed" || status === "timeout") return `It had already ended, with the status ${status}.`;
  return `The provider was asked to cancel it, but its status is still ${status}.`;
}

export async function cancel(file: string, flags: CallFlags): Promise<void> {
  const { client, execution, origins } = await openExecution(file, flags);
  const status = await client.cancel(execution).catch((error) => {
    throw bindExecution(error, origins);
  });
  if (flags.json) printAsJson(status);
  else stdout.line(describeCancellation(status));
}
