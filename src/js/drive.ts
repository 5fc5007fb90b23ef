// Polls a call of the core until it ends. `src/wasm/client/call.rs` says why this is not an async export.
import { onAbort } from "./abort.js";
import { SkillError, inCore } from "./error.js";
import { withExactOutput } from "./exact-output.js";
import { type Hooks, createHooks } from "./hooks.js";
import { type Options, coreOptions, optionsRule } from "./options.js";
import type { Rule } from "./rules.js";
import type { Call, CallResult, Options as CoreOptions } from "./wasm/core.js";

export async function drive<T>(
  given: Options | undefined,
  start: (options: CoreOptions, hooks: Hooks) => Call,
  rule: Rule = optionsRule,
): Promise<T> {
  const options = given ?? {};
  rule(options, "options");
  const checked = coreOptions(options);
  const { signal } = options;
  if (signal?.aborted) throw signal.reason;

  let wake: (() => void) | undefined;
  let stopped: { reason: unknown } | undefined;
  const stop = (reason: unknown) => {
    stopped ??= { reason };
    wake?.();
  };
  const hooks = createHooks(options, { pollAgain: () => wake?.(), stop, isStopped: () => stopped !== undefined });
  const call = start(checked, hooks);
  const stopListening = signal && onAbort(signal, () => stop(signal.reason));
  try {
    for (;;) {
      const woken = new Promise<void>((resolve) => (wake = resolve));
      const result = inCore(() => call.poll());
      // If a listener aborted during the poll that produced the result, the result is still returned.
      // If one of the caller's functions failed instead, the call rejects with that error.
      if (result && (!stopped || signal?.aborted)) return parseResult(result);
      await woken;
      if (stopped) throw stopped.reason;
    }
  } catch (error) {
    if (stopped) throw stopped.reason;
    throw error instanceof WebAssembly.RuntimeError ? trapError(error) : error;
  } finally {
    stopListening?.();
    try {
      call.free();
    } catch {
      // After a trap the call is still borrowed and cannot be freed. The trap is the error to report.
    }
  }
}

/** No input makes the core panic, so a trap means that an allocation failed. Nobody knows how far the call had got. */
function trapError(cause: unknown): SkillError {
  const message = "The call's WebAssembly stopped, most likely because memory ran out. Make fewer calls at once.";
  return Object.assign(new SkillError("VALIDATION_ERROR", message, { cause }), {
    reason: "out-of-memory",
    mayHaveRun: true,
  });
}

function parseResult<T>({ json, outputBytes, exactOutput }: CallResult): T {
  const result = JSON.parse(json);
  if (outputBytes) return { ...result, output: outputBytes };
  return exactOutput ? withExactOutput(result, exactOutput) : result;
}
