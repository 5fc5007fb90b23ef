// Stands in for the package's loader of the engine, so that a check which needs the engine waits for its build.
import { engineIsLoaded } from "./engine-state.js";

await engineIsLoaded;
