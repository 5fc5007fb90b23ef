// Runs the JSON Schema engine with a limit on its instructions. If it fails, only the current check is lost.
//
// An instance keeps the schemas that it has compiled. That saves time and nothing else: each check is charged for
// compiling its schema, so its verdict does not depend on the checks before it.
import { type Engine, install } from "./engine-slot.js";
import { __wbg_reset_state as replaceInstance, check, compile, initSync } from "./wasm/engine.js";

/** Wasm memory never shrinks, so an instance that has grown past this is dropped, and its schemas with it. */
const KEPT_MEMORY_BYTES = 16 * 1024 * 1024;
/** A schema's text is kept too, and white space can make it far larger than what is compiled from it. */
const KEPT_CHARACTERS = 4_000_000;
/** The meter's reading for work that no check pays for. */
const UNLIMITED = 2n ** 62n;
/** An instance parses the meta-schemas when it first compiles a schema, which no check should have to pay for. */
const FIRST_SCHEMA = '{"type":"null"}';

interface Exports {
  memory: WebAssembly.Memory;
  /** How many single instructions are left. Added by `build/bind/meter.rs`. */
  instructions: WebAssembly.Global<"i64">;
  /** From `build/js-regex/lib.rs`. */
  end_check(): void;
}

interface CompiledSchema {
  number: number;
  /** How many instructions it took to compile. */
  cost: bigint;
}

/** The current instance, and the schemas in it by their text. */
let wasm: Exports;
const schemas = new Map<string, CompiledSchema>();
let keptCharacters = 0;

export function startEngine(module: WebAssembly.Module): void {
  // After its first call, `initSync` only gives the current instance.
  const instance = () => initSync({ module }) as unknown as Exports;
  wasm = instance();

  const run: Engine = (schema, value, probes, thousandsAllowed) => {
    const hasServedBefore = schemas.size > 0;
    let answer: string | undefined;
    let wasCutOff = false;
    try {
      prepareCheck(hasServedBefore, thousandsAllowed);
      check(payToCompile(schema), value, probes, (latest: string) => (answer = latest));
    } catch {
      // It ran out of instructions, memory or stack, and its state is not to be trusted.
      wasCutOff = true;
    }
    const left = Number(wasm.instructions.value);
    if (wasCutOff || wasm.memory.buffer.byteLength > KEPT_MEMORY_BYTES || keptCharacters > KEPT_CHARACTERS) {
      replaceInstance();
      wasm = instance();
      schemas.clear();
      keptCharacters = 0;
    }
    // Other schemas may have held the memory that this check lacked.
    if (wasCutOff && left >= 0 && hasServedBefore) return run(schema, value, probes, thousandsAllowed);
    return { answer, instructions: thousandsAllowed - Math.max(Math.floor(left / 1000), 0), wasCutOff };
  };
  install(run);
}

/** Brings the instance to the state in which every check starts, and sets the meter. */
function prepareCheck(hasServedBefore: boolean, thousandsAllowed: number): void {
  wasm.instructions.value = UNLIMITED;
  if (!hasServedBefore) compile(FIRST_SCHEMA);
  wasm.end_check();
  wasm.instructions.value = BigInt(thousandsAllowed * 1000);
}

/** Returns the schema's number. If too few instructions are left for it, the engine traps at its next one. */
function payToCompile(schema: string): number {
  const { instructions } = wasm;
  const before = instructions.value;
  const known = schemas.get(schema);
  if (known) {
    instructions.value = before - known.cost;
    return known.number;
  }
  const number = compile(schema);
  schemas.set(schema, { number, cost: before - instructions.value });
  keptCharacters += schema.length;
  return number;
}
