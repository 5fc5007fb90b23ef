// Keeps a verdict in step with the editor's text.
import { useEffect, useMemo, useState } from "preact/hooks";
import { reloadEngine } from "../engine.js";
import { Task } from "../task.js";
import { type Verdict, check, checkEmbeddedSchemas } from "./check.js";

/** A longer text is checked only when the typing pauses. */
const CHECKED_AT_ONCE = 100_000;
const TYPING_PAUSE_MS = 200;

export interface Checking {
  /** All but the embedded schemas. It is `undefined` while a long text waits for its check. */
  quick: Verdict | undefined;
  /** The whole check, which may have to download the engine. */
  full: Task<Verdict> | undefined;
  retry(): void;
}

export function useVerdict(text: string): Checking {
  const [pausedAt, setPausedAt] = useState<string>();
  const [retries, setRetries] = useState({ text, count: 0 });
  useEffect(() => {
    if (text.length <= CHECKED_AT_ONCE) return undefined;
    const timer = setTimeout(setPausedAt, TYPING_PAUSE_MS, text);
    return () => clearTimeout(timer);
  }, [text]);

  const isDue = text.length <= CHECKED_AT_ONCE || pausedAt === text;
  const quick = useMemo(() => (isDue ? check(text) : undefined), [text, isDue]);
  const full = useMemo(() => {
    const isRetry = retries.count > 0 && retries.text === text;
    return quick && new Task(async () => (isRetry && (await reloadEngine()), checkEmbeddedSchemas(quick)));
  }, [quick, retries]);
  return { quick, full, retry: () => setRetries({ text, count: retries.count + 1 }) };
}
