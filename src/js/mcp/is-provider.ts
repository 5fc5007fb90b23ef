import { SERVES } from "../server/serves.js";

/** Whether `createProvider` made it, in any copy of the package. */
export const isProvider = (value: unknown): boolean => SERVES in Object(value);
