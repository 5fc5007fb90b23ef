// Loads the schema engine again, after its download has failed.

let attempts = 0;

/** It never rejects. If this attempt fails too, the next check says so. */
export async function reloadEngine(): Promise<void> {
  // A browser remembers that an import has failed, so each attempt has a URL of its own.
  await import(new URL(`engine.js?attempt=${++attempts}`, location.href).href).catch(() => {});
}
