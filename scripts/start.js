// `npm start`. It builds only what the playground needs to open, serves it, and then builds the schema engine.
import { cleanUpOnSignals } from "./commands.js";
import { buildModules } from "./wasm.js";

cleanUpOnSignals();
console.log("Building the playground. The first time, this takes about three minutes.");
await buildModules(["core", "provider", "search"]);

// This is imported late, because the packages that it uses may only just have been installed.
const { servePlayground } = await import("./start/serve.js");
await servePlayground();
