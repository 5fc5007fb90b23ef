// `skill-sharing/engine`. Importing it loads the engine; it exports nothing.
import { startEngine } from "./engine.js";
import { startInline } from "./start-inline.js";
import encoded from "./wasm/engine-inline.js";

startInline(encoded, startEngine);
