// `skill-sharing/provider-light`, which leaves the schema engine out.
import { startInline } from "./start-inline.js";
import encoded from "./wasm/server-inline.js";
import { initSync } from "./wasm/server.js";

startInline(encoded, (module) => initSync({ module }));

export * from "./server/provider-light-api.js";
