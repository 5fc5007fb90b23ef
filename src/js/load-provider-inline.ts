// `skill-sharing/provider`.
import { whenEngineIsNeeded } from "./engine-slot.js";
import { startInline } from "./start-inline.js";
import encoded from "./wasm/server-inline.js";
import { initSync } from "./wasm/server.js";

startInline(encoded, (module) => initSync({ module }));
whenEngineIsNeeded(() => import("./load-engine-inline.js"));

export * from "./server/provider-api.js";
