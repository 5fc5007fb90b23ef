// `skill-sharing/provider-light` for Cloudflare Workers.
import { initSync } from "./wasm/provider.js";
import module from "./wasm/provider_bg.wasm";

initSync({ module });

export * from "./server/provider-light-api.js";
