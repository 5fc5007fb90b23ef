// Asks `npm start` how its build of the schema engine is going, and loads the engine when that is done.

/** `stopped` means that the server does not answer. */
export type EngineState = "building" | "ready" | "failed" | "stopped";

const POLL_MS = 1000;
// The bundler must leave this import alone, because the file does not exist yet.
const ENGINE_URL = new URL("engine.js", location.href).href;

let markLoaded: () => void;
/** This never rejects. A check keeps waiting after a failed build, since without the engine it has no verdict. */
export const engineIsLoaded = new Promise<void>((resolve) => (markLoaded = resolve));

/** Reports the state until the engine is loaded. It goes on after a failure, as `npm start` may be run again. */
export async function watchEngine(onState: (state: EngineState) => void): Promise<void> {
  for (let attempt = 0; ; attempt++) {
    const state = await tryToLoad(attempt).catch((): EngineState => "stopped");
    onState(state);
    if (state === "ready") return markLoaded();
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

async function tryToLoad(attempt: number): Promise<EngineState> {
  const response = await fetch("build-status.json", { cache: "no-store" });
  const { engine }: { engine: EngineState } = await response.json();
  // A browser remembers that an import has failed, so each attempt has a URL of its own.
  if (engine === "ready") await import(`${ENGINE_URL}?attempt=${attempt}`);
  return engine;
}
