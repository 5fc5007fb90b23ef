// Spaces out the writes of one execution's progress. Only the latest report that is waiting gets written.

/** So many reports are written at once, which spares a skill that reports a few steps any delay. */
const BURST = 4;
const SHORTEST_INTERVAL_MS = 250;
/** With this, 30 s of work stays within the 50 queries that D1's free plan allows a request. */
const LONGEST_INTERVAL_MS = 3000;
/** On Workers a write or a timer dies with its request. After this long, a later report no longer waits for it. */
const ABANDONED_AFTER_MS = 10_000;

type Write = () => Promise<unknown>;

export class ProgressThrottle {
  readonly #createdAt = Date.now();
  #writes = 0;
  #lastWriteAt = 0;
  #busyUntil = 0;
  #waiting: Write | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** Runs `write` now and returns its result, or else keeps `writeLater`, which must not reject, for its turn. */
  offer<T>(write: () => Promise<T>, writeLater: Write): Promise<T> | undefined {
    const isFree = Date.now() >= this.#busyUntil;
    if (isFree && this.#waitMs() <= 0) return this.#run(write);
    this.#waiting = writeLater;
    if (isFree) this.#schedule();
    return undefined;
  }

  /** Drops the report that is waiting, so that its timer keeps no process alive. */
  close(): void {
    this.#waiting = undefined;
    clearTimeout(this.#timer);
  }

  /** Clients poll less often as work goes on, so the interval grows in the same way. */
  #waitMs(): number {
    if (this.#writes < BURST) return 0;
    const age = this.#lastWriteAt - this.#createdAt;
    return this.#lastWriteAt + Math.min(Math.max(age / 2, SHORTEST_INTERVAL_MS), LONGEST_INTERVAL_MS) - Date.now();
  }

  async #run<T>(write: () => Promise<T>): Promise<T> {
    this.#waiting = undefined;
    this.#writes += 1;
    this.#lastWriteAt = Date.now();
    this.#busyUntil = this.#lastWriteAt + ABANDONED_AFTER_MS;
    try {
      return await write();
    } finally {
      this.#busyUntil = 0;
      if (this.#waiting) this.#schedule();
    }
  }

  #schedule(): void {
    const waitMs = Math.min(Math.max(this.#waitMs(), 0), LONGEST_INTERVAL_MS);
    this.#busyUntil = Date.now() + waitMs + ABANDONED_AFTER_MS;
    this.#timer = setTimeout(() => this.#waiting && void this.#run(this.#waiting), waitMs);
  }
}
