// The default entry.
import { whenEngineIsNeeded } from "./engine-slot.js";
import { startInline } from "./start-inline.js";
import encoded from "./wasm/core-inline.js";
import { initSync } from "./wasm/core.js";

startInline(encoded, (module) => initSync({ module }));
whenEngineIsNeeded(() => import("./load-engine-inline.js"));

export * from "./api.js";
