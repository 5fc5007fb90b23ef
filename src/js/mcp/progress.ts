// Tells an MCP host how a call is going.
import type { SkillEvent } from "../types.js";

/** Hosts end a call that is silent for too long. */
const HEARTBEAT_MS = 1000;
/** MCP wants each notification's number to be above the last, even when no more is done. */
const LEAST_STEP = 0.001;

interface Notification {
  progress: number;
  total?: number;
  message?: string;
}

/** What the SDK tells a handler of the request that it is answering. */
interface McpRequest {
  _meta?: { progressToken?: string | number | undefined } | undefined;
  notify(notification: { method: "notifications/progress"; params: Record<string, unknown> }): Promise<void>;
}

export class ProgressRelay {
  #latest: Notification = { progress: 0 };
  #sent = 0;
  /** A pending call goes on after its answer, and MCP allows no progress then. */
  #isStopped = false;
  readonly #heartbeat = setInterval(() => this.#send(), HEARTBEAT_MS);

  constructor(private readonly request: McpRequest) {}

  onEvent = (event: SkillEvent): void => {
    if (this.#isStopped || event.type !== "progress") return;
    const { type: _type, done = 0, ...rest } = event;
    this.#latest = { progress: done, ...rest };
    this.#send();
  };

  stop(): void {
    this.#isStopped = true;
    clearInterval(this.#heartbeat);
  }

  #send(): void {
    const { _meta, notify } = this.request;
    // A host asks for progress by giving a token.
    const progressToken = _meta?.progressToken;
    if (progressToken === undefined) return;
    const { progress } = this.#latest;
    this.#sent = progress > this.#sent ? progress : this.#sent + LEAST_STEP;
    const params = { progressToken, ...this.#latest, progress: this.#sent };
    // It rejects if the host has left.
    notify({ method: "notifications/progress", params }).catch(() => {});
  }
}
