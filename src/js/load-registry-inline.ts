// `skill-sharing/registry`. It discovers with the core, and serves with a module of its own.
import "./load-inline.js";
import { startInline } from "./start-inline.js";
import encoded from "./wasm/registry-inline.js";
import { initSync } from "./wasm/registry.js";

startInline(encoded, (module) => initSync({ module }));

export * from "./server/registry-api.js";
