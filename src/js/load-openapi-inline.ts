// `skill-sharing/openapi`.
import { startInline } from "./start-inline.js";
import encoded from "./wasm/openapi-inline.js";
import { initSync } from "./wasm/openapi.js";

startInline(encoded, (module) => initSync({ module }));

export * from "./openapi/api.js";
