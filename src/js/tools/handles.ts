// The slow calls of one `toTools` result, by their handles. A handle is random and says nothing, so a model can name
// only a call that it was told of.
import type { ClientOptions } from "../client.js";
import { SkillError } from "../error.js";
import type { CallOptions } from "../types.js";
import type { CallAnswer } from "./model-tools.js";
import { hexOf } from "./names.js";
import type { SkillTool } from "./skill-tool.js";
import { SlowCall } from "./slow-call.js";

const HANDLE_BYTES = 16;
const MOST_HANDLES = 1000;
/** For the outputs that wait to be collected, or to be read again. */
const MOST_BYTES = 32 * 1024 * 1024;

interface Kept {
  call: SlowCall;
  bytes: number;
  /** The model has been given its output, or told of its failure. */
  isDelivered: boolean;
}

export class Handles {
  /** The one that was used longest ago is first. */
  readonly #kept = new Map<string, Kept>();

  constructor(
    private readonly waitMs: number,
    private readonly defaults: Pick<ClientOptions, "signal" | "timeoutMs">,
  ) {}

  async start(tool: SkillTool, inputs: object | undefined, options: CallOptions): Promise<CallAnswer> {
    const handle = hexOf(crypto.getRandomValues(new Uint8Array(HANDLE_BYTES)));
    const call = new SlowCall(tool, this.defaults, (value) => this.#measure(handle, value));
    const result = await call.start(inputs, this.waitMs, options);
    if (result) return { tool, result };
    this.#kept.set(handle, { call, bytes: 0, isDelivered: false });
    this.#makeRoom(handle);
    return { pending: true, handle };
  }

  async check(handle: string, options: CallOptions): Promise<CallAnswer> {
    const kept = this.#kept.get(handle);
    if (!kept) throw unknownHandle();
    this.#kept.delete(handle);
    this.#kept.set(handle, kept);
    const result = await kept.call.check(this.waitMs, options).catch((error) => {
      kept.isDelivered ||= error instanceof SkillError && kept.call.hasEnded;
      throw error;
    });
    if (!result) return { pending: true, handle };
    kept.isDelivered = true;
    return { tool: kept.call.tool, result };
  }

  #measure(handle: string, value: unknown): void {
    const kept = this.#kept.get(handle);
    if (!kept) return;
    kept.bytes = sizeOf(value);
    this.#makeRoom(handle);
  }

  /** Forgets the delivered calls first, and among equals the oldest. */
  #makeRoom(spared: string): void {
    const all = [...this.#kept];
    let bytes = all.reduce((sum, [, kept]) => sum + kept.bytes, 0);
    for (const isDelivered of [true, false]) {
      for (const [handle, kept] of all) {
        const helps = this.#kept.size > MOST_HANDLES || (bytes > MOST_BYTES && kept.bytes > 0);
        if (!helps || kept.isDelivered !== isDelivered || handle === spared) continue;
        this.#kept.delete(handle);
        bytes -= kept.bytes;
      }
    }
  }
}

function sizeOf(value: unknown): number {
  if (value instanceof Uint8Array) return value.length;
  // An abort's reason is the caller's own value, which JSON may not be able to write.
  try {
    return JSON.stringify(value)?.length ?? 0;
  } catch {
    return 0;
  }
}

function unknownHandle(): SkillError {
  const message =
    "No call has this handle. Give it exactly as the pending answer had it. If you did, it has been forgotten. " +
    "The skill may have run, or be running still, so do not call it again without asking the user.";
  return Object.assign(new SkillError("SKILL_NOT_FOUND", message), { reason: "not-listed", mayHaveRun: true });
}
