// Tells an MCP host how a call is going.
import type { SkillEvent } from "../load-inline.js";

/** Hosts end a call that is silent for too long. */
const HEARTBEAT_MS = 1000;
/** MCP wants each notification's number to be above the last, even when no more is done. */
const LEAST_STEP = 0.001;

interface Notification {
  progress: number;
  total?: number;
  message?: string;
}

export class ProgressRelay {
  #latest: Notification = { progress: 0 };
  #sent = 0;
  /** A pending call goes on after its answer, and MCP allows no progress then. */
  #isStopped = false;
  readonly #heartbeat = setInterval(() => this.#send(), HEARTBEAT_MS);

  constructor(private readonly notify: (notification: Notification) => void) {}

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
    const { progress } = this.#latest;
    this.#sent = progress > this.#sent ? progress : this.#sent + LEAST_STEP;
    this.notify({ ...this.#latest, progress: this.#sent });
  }
}
