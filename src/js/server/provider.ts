// Turns functions into skills that can be discovered and called.
import { inCore } from "../error.js";
import { aString } from "../rules.js";
import { tagOf } from "../values.js";
import { type OutputRules, type Snapshot, WasmProvider } from "../wasm/provider.js";
import { Effects } from "./effects.js";
import { librarySchemaErrors } from "./library-schemas.js";
import { LocalExecutions } from "./local-executions.js";
import { type Outcome, errorOutcome, thrownOutcome } from "./outcome.js";
import { outcomeOfOutput } from "./output.js";
import { perEnv } from "./per-env.js";
import { reportProgress } from "./progress.js";
import { type BuiltProvider, ProviderEffects } from "./provider-effects.js";
import { coreOptions } from "./provider-options.js";
import { SERVES } from "./serves.js";
import type { OptionsWith, SkillsById } from "./skill-types.js";
import { runTask } from "./task.js";
import type { Principal, ProviderOptions, Skill, SkillProvider } from "./types.js";

type OptionsFor<Env> = ProviderOptions | ((env: Env) => ProviderOptions);

/** About how much of wasm's memory a skill takes. */
const bytesKeptFor = (definition: string) => 3 * definition.length + 1500;

function build(given: ProviderOptions, executions: LocalExecutions, hasEngine: boolean): BuiltProvider {
  const checked = coreOptions(given, hasEngine);
  const operator = new Effects(given);
  // These come first, because such a schema may also be what makes its skill invalid.
  for (const error of librarySchemaErrors(given.skills)) operator.notifyOperator(error);
  const expectedBytes = checked.skills.reduce((sum, { definition }) => sum + bytesKeptFor(definition), 0);
  const core = inCore(() => new WasmProvider(checked, expectedBytes));
  for (const warning of core.warnings()) operator.report(warning);
  // The skills are copied, because the core refers to each by its position.
  return { core, options: { ...given, skills: [...given.skills] }, executions };
}

/** Returns a `fetch` handler that lists, describes and runs these skills. It throws if one of them is not valid. */
export function createProvider<
  // oxlint-disable-next-line typescript/no-explicit-any -- an env with no annotation must still be usable
  Env = any,
  P extends Principal = Principal,
  const Skills extends readonly Skill<P>[] = readonly Skill<P>[],
>(options: OptionsWith<P, Skills> | ((env: Env) => OptionsWith<P, Skills>)): SkillProvider<Env, SkillsById<Skills>>;
export function createProvider<Env>(options: OptionsFor<Env>): SkillProvider<Env> {
  return providerOf(options, { hasEngine: true });
}

/** As `createProvider` of "skill-sharing/provider", but it throws if a skill's JSON Schema needs the engine. */
export const createLightProvider = ((options: OptionsFor<unknown>) =>
  providerOf(options, { hasEngine: false })) as typeof createProvider;

function providerOf<Env>(options: OptionsFor<Env>, { hasEngine }: { hasEngine: boolean }): SkillProvider<Env> {
  const executions = new LocalExecutions();
  const builtFor = perEnv(options, (given: ProviderOptions) => build(given, executions, hasEngine));

  function reach(executionId: string, env: Env | undefined) {
    aString(executionId, "executionId");
    const built = builtFor(env);
    if (!built.options.store) throw new TypeError("get, progress, complete and fail need a provider that has a store.");
    return { ...built, effects: new ProviderEffects(built).forExecution(executionId) };
  }

  const provider: SkillProvider<Env> = {
    async fetch(request, env, context) {
      const built = builtFor(env);
      return new ProviderEffects(built).serve(built.core, request, context);
    },

    async get(executionId, env) {
      const { core, effects } = reach(executionId, env);
      const snapshot = await runTask<Snapshot | undefined>(core.get(executionId, effects));
      if (!snapshot) return undefined;
      const { envelope, progress, bytes, contentType } = snapshot;
      return { ...JSON.parse(envelope), ...(progress && { progress }), ...(bytes && { output: bytes, contentType }) };
    },

    async progress(executionId, progress, env) {
      const { effects } = reach(executionId, env);
      return reportProgress(executions, executionId, progress, effects);
    },

    async complete(executionId, output, env) {
      const { core, options: built, effects } = reach(executionId, env);
      effects.givenOutcome = ({ skill, maxFileBytes }: OutputRules) =>
        outcomeOfOutput(output, built.skills[skill ?? -1], maxFileBytes).catch((error) =>
          thrownOutcome(error, () => effects.notifyOperator(error)),
        );
      return runTask<boolean>(core.end(executionId, true, effects));
    },

    async fail(executionId, error, env) {
      const { core, effects } = reach(executionId, env);
      const outcome = failureOutcome(error, () => effects.notifyOperator(error));
      effects.givenOutcome = async () => outcome;
      return runTask<boolean>(core.end(executionId, false, effects));
    },
  };
  return Object.assign(provider, { [SERVES]: (path: string, env?: Env) => builtFor(env).core.serves(path) });
}

function failureOutcome(error: Parameters<SkillProvider["fail"]>[1], notifyOperator: () => void): Outcome {
  if (typeof error === "string") return errorOutcome({ message: error });
  if (tagOf(error) === "Object" && !(error instanceof Error)) return errorOutcome(error);
  // An exception that was caught and passed on may hold anything, so it is treated as one that `run` threw.
  return thrownOutcome(error, notifyOperator);
}
