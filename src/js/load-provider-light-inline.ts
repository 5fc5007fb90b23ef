// `skill-sharing/provider-light`, which leaves the schema engine out.
import { startInline } from "./start-inline.js";
import encoded from "./wasm/provider-inline.js";
import { initSync } from "./wasm/provider.js";

startInline(encoded, (module) => initSync({ module }));

export * from "./server/provider-light-api.js";
