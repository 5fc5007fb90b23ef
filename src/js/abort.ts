// All calls that share a signal share one listener on it, because Node warns of a leak past ten.

interface Subscription {
  callbacks: Set<() => void>;
  listener(): void;
}

const subscriptions = new WeakMap<AbortSignal, Subscription>();

/** Calls `callback` when the signal aborts. Returns a function that ends the subscription. */
export function onAbort(signal: AbortSignal, callback: () => void): () => void {
  const { callbacks, listener } = subscriptions.get(signal) ?? subscribe(signal);
  callbacks.add(callback);
  return () => {
    callbacks.delete(callback);
    if (callbacks.size > 0) return;
    signal.removeEventListener("abort", listener);
    subscriptions.delete(signal);
  };
}

function subscribe(signal: AbortSignal): Subscription {
  const callbacks = new Set<() => void>();
  const subscription = { callbacks, listener: () => callbacks.forEach((callback) => callback()) };
  signal.addEventListener("abort", subscription.listener);
  subscriptions.set(signal, subscription);
  return subscription;
}
