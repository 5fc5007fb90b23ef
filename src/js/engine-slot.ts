// Where the JSON Schema engine is found, once one of its loaders has run.
import type { EngineRun } from "./wasm/core.js";

/** `instructions` is how many thousands of them it may run. */
export type Engine = (schema: string, value: string | undefined, probes: boolean, instructions: number) => EngineRun;

let engine: Engine | undefined;
let importEngine: (() => Promise<unknown>) | undefined;

export function whenEngineIsNeeded(load: NonNullable<typeof importEngine>): void {
  importEngine = load;
}

export function install(loaded: Engine): void {
  engine = loaded;
}

export async function runEngine(...request: Parameters<Engine>): Promise<EngineRun> {
  // Each call makes its own import: on Workers, a shared promise dies with the request that made it.
  if (!engine) await importEngine?.();
  if (!engine) throw new Error("its loader was left out of the bundle");
  return engine(...request);
}
