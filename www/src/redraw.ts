// The page's state lives in plain objects, which outlast the views that show them. They call `redraw` when they change.
import { useLayoutEffect, useReducer } from "preact/hooks";

let listener: (() => void) | undefined;

export function redraw(): void {
  listener?.();
}

/** For the root component. */
export function useRedraws(): void {
  const [, increment] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => {
    listener = increment;
    // Something may have changed since this was first drawn.
    increment();
  }, []);
}
