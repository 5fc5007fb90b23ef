// What the bundle of `mcp-server.js` uses in place of a global.

/** Copies of Zod share their settings. Ours must generate no code, and must leave those of the app's own Zod alone. */
const zodSettings = { jitless: true };
export { zodSettings as "globalThis.__zod_globalConfig" };
