import { createContext } from "preact";

/**
 * While `npm start` has not yet built the schema engine, this holds a sentence that tells the user why a check waits.
 * In the static site it is always `undefined`.
 */
export const MissingEngine = createContext<string | undefined>(undefined);
