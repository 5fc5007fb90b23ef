// Random bytes and timestamps. Each costs a tenth of a fast request, so one platform call serves many requests.

const SECRET_BYTES = 32;
const pool = new Uint8Array(128 * SECRET_BYTES);
let used = pool.length;
let latest = { epochMs: NaN, text: "" };

/** The bytes are a view into the pool, so they must be copied before the next call. */
export function randomBytes(): Uint8Array {
  if (used === pool.length) {
    crypto.getRandomValues(pool);
    used = 0;
  }
  return pool.subarray(used, (used += SECRET_BYTES));
}

export function timestamp(epochMs: number): string {
  if (epochMs !== latest.epochMs) latest = { epochMs, text: new Date(epochMs).toJSON() ?? "" };
  return latest.text;
}
