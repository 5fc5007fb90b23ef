// The ranker, which `skill-sharing/tools` imports for its first search.
import { startInline } from "./start-inline.js";
import encoded from "./wasm/search-inline.js";
import { initSync } from "./wasm/search.js";

startInline(encoded, (module) => initSync({ module }));

export { SkillIndex } from "./wasm/search.js";
