// One provider's skills, called by their ids.
import { documentArgument } from "./arguments.js";
import { checkDefaults, mergeOptions } from "./defaults.js";
import { SkillError, fromCore, inCore } from "./error.js";
import { cancel, discover, getStatus, invoke, submit, waitFor } from "./functions.js";
import { type Options, coreOptions, optionsRule } from "./options.js";
import { aString } from "./rules.js";
import type { CallOptions, DiscoverOptions, Discovery, Execution, Result, SkillEntry, Status } from "./types.js";
import { isUrl } from "./values.js";
import { originOf, screenTrust, unknownSkill } from "./wasm/core.js";

/** As for `createClient`, except that credentials need no `origins`. Without them, they go to the target's origin. */
export interface ConnectOptions extends Omit<DiscoverOptions & CallOptions, "idempotencyKey"> {}

/** It is written as a mapped type, so that an interface fits it too. */
type SkillTypes<Skills> = { [Id in keyof Skills]: { input: unknown; output: unknown } };

type AnySkills = Record<string, { input: object | undefined; output: unknown }>;

/** The inputs may be left out if none is required. */
type CallArguments<Input> = undefined extends Input
  ? [inputs?: Input, options?: CallOptions]
  : Record<never, never> extends Input
    ? [inputs?: Input | undefined, options?: CallOptions]
    : [inputs: Input, options?: CallOptions];

declare const OUTPUT: unique symbol;

/** An execution whose type remembers that of its output. The value is the same plain JSON. */
export interface TypedExecution<Output> extends Execution {
  readonly [OUTPUT]?: Output;
}

export interface TypedResult<Output> extends Result {
  output: Output;
}

export type TypedStatus<Output> = Omit<Status, "status" | "output"> &
  ({ status: "completed"; output: Output } | { status: Exclude<Status["status"], "completed">; output?: undefined });

export interface Connection<Skills extends SkillTypes<Skills> = AnySkills> {
  /** The entries that the provider listed, as `discover` gives them. */
  readonly skills: readonly SkillEntry[];
  /** Calls the skill with this id, and waits for its result. */
  invoke<Id extends keyof Skills & string>(
    this: void,
    id: Id,
    ...call: CallArguments<Skills[Id]["input"]>
  ): Promise<TypedResult<Skills[Id]["output"]>>;
  /** Calls the skill with this id without polling, and returns an execution that you can store. */
  submit<Id extends keyof Skills & string>(
    this: void,
    id: Id,
    ...call: CallArguments<Skills[Id]["input"]>
  ): Promise<TypedExecution<Skills[Id]["output"]>>;
  /** Asks once how an execution stands. */
  getStatus<Output>(this: void, execution: TypedExecution<Output>, options?: CallOptions): Promise<TypedStatus<Output>>;
  /** Waits for an execution's result, under a new deadline. */
  waitFor<Output>(this: void, execution: TypedExecution<Output>, options?: CallOptions): Promise<TypedResult<Output>>;
  /** Asks the provider to end an execution, and returns its status as it then stands. */
  cancel<Output>(this: void, execution: TypedExecution<Output>, options?: CallOptions): Promise<TypedStatus<Output>>;
}

export type Connect = <Skills extends SkillTypes<Skills> = AnySkills>(
  target: string | URL,
  options?: ConnectOptions,
) => Promise<Connection<Skills>>;

/** `withClientDefaults` adds the defaults and the caches of the client that the connection belongs to. */
export async function openConnection<Skills extends SkillTypes<Skills>>(
  target: string | URL,
  given: ConnectOptions | undefined,
  withClientDefaults: (options: ConnectOptions) => ConnectOptions,
): Promise<Connection<Skills>> {
  // A registry is no target here, because two of its providers may list the same id.
  if (typeof target !== "string" && !isUrl(target)) {
    throw new TypeError("The target must be a provider's domain or URL. To read a registry, use discover.");
  }
  const origin = originOf(String(target));
  const defaults = checkDefaults(confinedTo(origin, given));
  const optionsFor = (own?: Options) => withClientDefaults(mergeOptions(defaults, confinedTo(origin, own)));
  const discovery = await discover(target, optionsFor());

  const byId = (call: typeof invoke | typeof submit) => async (id: string, inputs?: object, own?: Options) => {
    const options = optionsFor(own);
    return call(entryOf(discovery, id, options), inputs, options);
  };
  const byExecution = (call: typeof getStatus) => async (execution: Execution, own?: Options) =>
    call(execution, optionsFor(own));
  // `Skills` is the caller's word for what the provider takes and gives. Nothing of it exists at run time.
  return {
    skills: discovery.skills,
    invoke: byId(invoke),
    submit: byId(submit),
    getStatus: byExecution(getStatus),
    waitFor: byExecution(waitFor),
    cancel: byExecution(cancel),
  } as Connection<Skills>;
}

/** The provider's index says where each skill is, so it must not also decide where the caller's keys go. */
function confinedTo(origin: string | undefined, given: Options | undefined): Options {
  const options = given ?? {};
  optionsRule(options, "options");
  // An address with no origin is refused by the discovery, which says why.
  const ownOrigins = origin ? [origin] : [];
  const credentials = options.credentials && [options.credentials].flat();
  return { ...options, credentials: credentials?.map((one) => ({ ...one, origins: one.origins ?? ownOrigins })) };
}

function entryOf({ skills, rejected, trust }: Discovery, id: string, options: Options): SkillEntry {
  aString(id, "The skill's id");
  // An altered index may lead to a stranger's descriptors, which verify by themselves.
  if (trust?.reason) inCore(() => screenTrust(documentArgument(trust), coreOptions(options)));
  const entry = skills.find((skill) => skill.id === id);
  if (entry) return entry;

  const problems = rejected.find((rejection) => rejection.id === id)?.errors;
  if (!problems) throw fromCore(unknownSkill(id, JSON.stringify(skills.map((skill) => skill.id))));
  const message = `The provider lists this skill, but its entry cannot be used: ${problems[0]?.message} See details.`;
  throw Object.assign(new SkillError("VALIDATION_ERROR", message, { details: problems }), {
    reason: "invalid-document",
  });
}
