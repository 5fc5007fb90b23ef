// Turns functions into skills that can be discovered and called.
import { inCore } from "../error.js";
import { aString } from "../rules.js";
import { tagOf } from "../values.js";
import { WasmProvider } from "../wasm/server.js";
import { librarySchemaErrors } from "./library-schemas.js";
import { type Outcome, errorOutcome, outputOutcome, thrownOutcome } from "./outcome.js";
import { perEnv } from "./per-env.js";
import { ProviderEffects } from "./provider-effects.js";
import { coreOptions } from "./provider-options.js";
import { runTask } from "./task.js";
import type { Principal, ProviderOptions, SkillProvider } from "./types.js";

function build(given: ProviderOptions) {
  const checked = coreOptions(given);
  const operator = new ProviderEffects(given);
  // These come first, because such a schema may also be what makes its skill invalid.
  for (const error of librarySchemaErrors(given.skills)) operator.notifyOperator(error);
  const core = inCore(() => new WasmProvider(checked));
  for (const warning of core.warnings()) operator.report(warning);
  // The skills are copied, because the core refers to each by its position.
  return { core, options: { ...given, skills: [...given.skills] } };
}

/** Returns a `fetch` handler that lists, describes and runs these skills. It throws if one of them is not valid. */
// oxlint-disable-next-line typescript/no-explicit-any -- an env with no annotation must still be usable
export function createProvider<Env = any, P extends Principal = Principal>(
  options: ProviderOptions<P> | ((env: Env) => ProviderOptions<P>),
): SkillProvider<Env> {
  const builtFor = perEnv<ProviderOptions, Env, ReturnType<typeof build>>(options, build);

  async function end(executionId: string, env: Env | undefined, outcome: (effects: ProviderEffects) => Outcome) {
    aString(executionId, "executionId");
    const { core, options: built } = builtFor(env);
    if (!built.store) throw new TypeError("complete and fail need a provider that has a store.");
    const effects = new ProviderEffects(built).forExecution(executionId);
    return runTask<boolean>(core.end(executionId, outcome(effects), effects));
  }

  return {
    async fetch(request, env, context) {
      const { core, options: built } = builtFor(env);
      return new ProviderEffects(built).serve(core, request, context);
    },

    complete: (executionId, output, env) => end(executionId, env, () => outputOutcome(output)),

    fail: (executionId, error, env) =>
      end(executionId, env, (effects) => {
        if (typeof error === "string") return errorOutcome({ message: error });
        if (tagOf(error) === "Object" && !(error instanceof Error)) return errorOutcome(error);
        // An exception that was caught and passed on may hold anything, so it is treated as one that `run` threw.
        return thrownOutcome(error, () => effects.notifyOperator(error));
      }),
  };
}
