// Waits that end at a time, or when a signal aborts.
import { onAbort } from "../abort.js";

/** A longer timer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Resolves when the work does, or at `time` on the clock of `performance.now`, whichever is first. */
export async function waitUntil(time: number, signal: AbortSignal | undefined, work?: Promise<void>): Promise<void> {
  if (signal?.aborted) throw signal.reason;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let stopListening: (() => void) | undefined;
  try {
    await new Promise((resolve, reject) => {
      timer = setTimeout(resolve, Math.min(Math.max(time - performance.now(), 0), LONGEST_TIMER_MS));
      stopListening = signal && onAbort(signal, () => reject(signal.reason));
      work?.then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    stopListening?.();
  }
}

/** Starts work that can be stopped by itself, and that also stops when `parent` aborts. */
export function startTask(parent: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<void>) {
  const controller = new AbortController();
  if (parent?.aborted) controller.abort(parent.reason);
  const stopListening = parent && !parent.aborted ? onAbort(parent, () => controller.abort(parent.reason)) : undefined;
  const done = work(controller.signal).finally(stopListening);
  // It may fail when nobody waits for it any more.
  done.catch(() => {});
  return { done, stop: () => controller.abort() };
}
