// Runs the JSON Schema engine with a limit on its instructions. If it fails, only the current check is lost.
import { install } from "./engine-slot.js";
import { __wbg_reset_state as replaceInstance, check, initSync } from "./wasm/engine.js";

/** Wasm memory never shrinks, so an instance that has grown past this is dropped. */
const KEPT_MEMORY_BYTES = 16 * 1024 * 1024;

interface Exports {
  memory: WebAssembly.Memory;
  /** How many single instructions are left. Added by `build/bind/meter.rs`. */
  instructions: WebAssembly.Global<"i64">;
}

export function startEngine(module: WebAssembly.Module): void {
  // After its first call, this only gives the current instance.
  const instance = () => initSync({ module }) as unknown as Exports;
  instance();

  install((schema, value, probes, thousandsAllowed) => {
    const { memory, instructions: instructionsLeft } = instance();
    let answer: string | undefined;
    let wasCutOff = false;
    instructionsLeft.value = BigInt(thousandsAllowed * 1000);
    try {
      check(schema, value, probes, (latest: string) => (answer = latest));
    } catch {
      // It ran out of instructions, memory or stack, and its state is not to be trusted.
      wasCutOff = true;
    }
    const thousandsUsed = thousandsAllowed - Math.max(Math.floor(Number(instructionsLeft.value) / 1000), 0);
    const run = { answer, instructions: thousandsUsed, wasCutOff };
    if (wasCutOff || memory.buffer.byteLength > KEPT_MEMORY_BYTES) replaceInstance();
    return run;
  });
}
