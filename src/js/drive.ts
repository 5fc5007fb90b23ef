// Polls a call of the core until it ends. `src/wasm/client/call.rs` says why this is not an async export.
import { inCore } from "./error.js";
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
  const onAbort = () => stop(signal?.reason);
  const hooks = createHooks(options, { pollAgain: () => wake?.(), stop, isStopped: () => stopped !== undefined });
  const call = start(checked, hooks);
  try {
    signal?.addEventListener("abort", onAbort);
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
    throw stopped ? stopped.reason : error;
  } finally {
    signal?.removeEventListener("abort", onAbort);
    try {
      call.free();
    } catch {
      // After a trap the call is still borrowed and cannot be freed. The trap is the error to report.
    }
  }
}

function parseResult<T>({ json, outputBytes }: CallResult): T {
  return outputBytes ? { ...JSON.parse(json), output: outputBytes } : JSON.parse(json);
}
