// The ranker, for Cloudflare Workers.
import { initSync } from "./wasm/search.js";
import module from "./wasm/search_bg.wasm";

initSync({ module });

export { SkillIndex } from "./wasm/search.js";
