// The page as `npm start` serves it, before the schema engine is built. Nothing in this folder is in the static site.
import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { App } from "../app.js";
import { MissingEngine } from "../missing-engine.js";
import { type EngineState, watchEngine } from "./engine-state.js";

type Missing = Exclude<EngineState, "ready">;

const BANNERS: Record<Missing, { headline: string; advice: string }> = {
  building: {
    headline: "The schema engine is still building.",
    advice: "Only schemas with keywords such as pattern or $ref wait for it. There is no need to reload.",
  },
  failed: {
    headline: "The schema engine failed to build.",
    advice: "The terminal shows the error. Fix it and run npm start again; this page keeps your work.",
  },
  stopped: {
    headline: "npm start stopped before the schema engine was loaded.",
    advice: "Run it again; this page keeps your work.",
  },
};

const NOTES: Record<Missing, string> = {
  building: "Its schemas need the schema engine, and will be checked as soon as that is built.",
  failed: "Its schemas need the schema engine, which failed to build.",
  stopped: "Its schemas need the schema engine, which will load when npm start runs again.",
};

function Banner({ state }: { state: Missing }) {
  const { headline, advice } = BANNERS[state];
  return (
    <p class={`aside ${state === "building" ? "warning" : "error"}`}>
      <strong>{headline}</strong> {advice}
    </p>
  );
}

function Page() {
  const [state, setState] = useState<EngineState>();
  useEffect(() => void watchEngine(setState), []);
  const missing = state === "ready" ? undefined : state;
  // There is no banner until the server has answered, so that a page with a built engine does not flash one.
  const note = state === undefined ? "The schema engine is loading." : missing && NOTES[missing];
  return (
    <MissingEngine.Provider value={note}>
      <section aria-label="Build status" aria-live="polite" class="build-status">
        {missing && <Banner state={missing} />}
      </section>
      <App />
    </MissingEngine.Provider>
  );
}

const root = document.getElementById("app") ?? document.body;
root.replaceChildren();
render(<Page />, root);
