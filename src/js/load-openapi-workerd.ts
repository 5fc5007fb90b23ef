// `skill-sharing/openapi` for Cloudflare Workers.
import { initSync } from "./wasm/openapi.js";
import module from "./wasm/openapi_bg.wasm";

initSync({ module });

export * from "./openapi/api.js";
