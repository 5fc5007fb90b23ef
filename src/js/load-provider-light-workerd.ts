// `skill-sharing/provider-light` for Cloudflare Workers.
import { initSync } from "./wasm/server.js";
import module from "./wasm/server_bg.wasm";

initSync({ module });

export * from "./server/provider-light-api.js";
