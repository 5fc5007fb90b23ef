// What the bundle of `mcp-server.js` uses in place of these globals.

/** Copies of Zod share their settings. Ours must generate no code, and must leave those of the app's own Zod alone. */
const zodSettings = { jitless: true };
export { zodSettings as "globalThis.__zod_globalConfig" };

/** `String.fromCharCode` takes each byte as an argument, and the stack holds only so many. */
const BYTES_AT_ONCE = 8192;

/** As much of Node's `Buffer` as `src/js/cli/mcp-results.ts` uses. */
class Bytes extends Uint8Array {
  /**
   * @override
   * @param {"hex" | "base64"} [encoding]
   */
  toString(encoding, start = 0, end = this.length) {
    const bytes = this.subarray(start, end);
    if (encoding === "hex") return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    let text = "";
    for (let at = 0; at < bytes.length; at += BYTES_AT_ONCE) {
      text += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + BYTES_AT_ONCE));
    }
    return btoa(text);
  }
}

const bufferFrom = (/** @type {[ArrayBuffer, number, number]} */ ...view) => new Bytes(...view);
const byteLength = (/** @type {string} */ text) => new TextEncoder().encode(text).length;
export { bufferFrom as "Buffer.from", byteLength as "Buffer.byteLength" };
