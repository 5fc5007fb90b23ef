// Talks to an MCP server that runs as a child process. The SDK's own transport notices the end of a server only once
// every process that shares its pipes has ended, so calls can hang, and it leaves the server's own children running.
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type JSONRPCMessage, ReadBuffer, type Transport, serializeMessage } from "@modelcontextprotocol/client";
import spawn from "cross-spawn";
import { printableBlock } from "./terminal.js";

/** It is well above what a provider sends, so that a result that is too large fails only its own call. */
const MESSAGE_BYTES = 64 * 2 ** 20;
/** What a server wrote just before it ended may still be in the pipe. */
const LAST_WORDS_MS = 200;
const GRACE_MS = 1000;
const HAS_PROCESS_GROUPS = process.platform !== "win32";

/** The server is another's program, so it gets none of this command's keys and secrets. */
function environment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^SKILL_SHARING_/i.test(name)));
}

export class ChildTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Resolves once the server has ended, to how it did, such as "with exit code 1". */
  readonly ended: Promise<string>;
  /** Whether it was this side that ended it. */
  wasClosed = false;
  readonly #child: ChildProcess;
  readonly #buffer = new ReadBuffer({ maxBufferSize: MESSAGE_BYTES });
  #hasEnded = false;

  constructor(command: string, args: string[]) {
    // It leads a process group, so that what it starts, as npx does, can be ended with it.
    this.#child = spawn(command, args, { env: environment(), detached: HAS_PROCESS_GROUPS, windowsHide: true });
    this.ended = new Promise((resolve) => {
      this.#child.once("exit", (code, signal) => resolve(signal ? `on ${signal}` : `with exit code ${code}`));
    });
  }

  async start(): Promise<void> {
    const { stdin, stdout, stderr } = this.#child;
    // Writing fails once the server has ended, which `ended` reports.
    stdin?.on("error", () => {});
    stdout?.on("data", (chunk) => this.#receive(chunk));
    stderr?.setEncoding("utf8").on("data", (text) => process.stderr.write(printableBlock(text)));
    await once(this.#child, "spawn");
    process.once("exit", () => this.#signal("SIGTERM"));
    void this.ended.then(async () => {
      await sleep(LAST_WORDS_MS);
      this.#signal("SIGKILL");
      this.#hasEnded = true;
      for (const pipe of [stdout, stderr]) pipe?.destroy();
      this.onclose?.();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child.stdin?.write(serializeMessage(message));
  }

  /** Closes the server's input, as MCP asks, and sends signals only if that does not end it. */
  async close(): Promise<void> {
    if (this.#child.pid === undefined) return;
    this.wasClosed = true;
    this.#child.stdin?.end();
    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      await Promise.race([this.ended, sleep(GRACE_MS, undefined, { ref: false })]);
      this.#signal(signal);
    }
  }

  #receive(chunk: Buffer): void {
    try {
      this.#buffer.append(chunk);
    } catch (error) {
      // The call that this message answers could only wait for its timeout.
      this.onerror?.(error as Error);
      return this.#signal("SIGKILL");
    }
    for (;;) {
      try {
        const message = this.#buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch {
        this.onerror?.(new Error("It wrote a line that is not an MCP message to its standard output."));
      }
    }
  }

  #signal(signal: NodeJS.Signals): void {
    const { pid } = this.#child;
    // After its end, its id may be given to another process.
    if (pid === undefined || this.#hasEnded) return;
    try {
      process.kill(HAS_PROCESS_GROUPS ? -pid : pid, signal);
    } catch {
      // No process of the group is left.
    }
  }
}
