// Shows how a call is going, on stderr: as one bar that is redrawn on a terminal, and elsewhere as a few plain lines.
import stringWidth from "string-width";
import type { SkillEvent } from "../load-inline.js";
import { clipped, printable, stderr } from "./terminal.js";

type Progress = Extract<SkillEvent, { type: "progress" }>;

const BAR_CELLS = 20;
const LONGEST_MESSAGE = 200;
/** A log gets a line for each tenth of the work, and otherwise one in this time. */
const LOG_INTERVAL_MS = 5000;
const ERASE_LINE = "\r\x1b[2K";

const shareOf = ({ done, total }: Progress) => (done !== undefined && total ? Math.min(done / total, 1) : undefined);

function describe(progress: Progress): string {
  const share = shareOf(progress);
  const counts = [progress.done, progress.total].map((count) => count && Number(count.toFixed(2)));
  const parts = [
    share !== undefined && `${Math.floor(share * 100)}%`,
    progress.done !== undefined && (share === undefined ? `${counts[0]} done` : counts.join("/")),
    progress.message && printable(clipped(progress.message, LONGEST_MESSAGE)),
  ];
  return parts.filter(Boolean).join(" ");
}

/** A line that wraps could not be erased. */
function fitted(text: string, columns: number): string {
  const characters = [...text];
  while (stringWidth(characters.join("")) >= columns) characters.pop();
  return characters.join("");
}

export class ProgressDisplay {
  readonly #start = performance.now();
  readonly #isTerminal = process.stderr.isTTY && process.env.TERM !== "dumb";
  #bar = "";
  #loggedAt = -Infinity;
  #loggedTenths = 0;

  /** Prints a line that stays, above the bar. */
  note(text: string): void {
    if (this.#bar) process.stderr.write(ERASE_LINE);
    stderr.line(`${stderr.colors.dim(this.#elapsed())} ${printable(text)}`);
    if (this.#bar) process.stderr.write(this.#bar);
  }

  update(progress: Progress): void {
    if (this.#isTerminal) this.#draw(progress);
    else this.#log(progress);
  }

  /** Removes the bar, so that whatever comes next starts on a clean line. */
  clear(): void {
    if (this.#bar) process.stderr.write(ERASE_LINE);
    this.#bar = "";
  }

  #draw(progress: Progress): void {
    const share = shareOf(progress);
    const cells = share === undefined ? "" : `[${"#".repeat(Math.floor(share * BAR_CELLS)).padEnd(BAR_CELLS, "-")}] `;
    this.#bar = fitted(`${this.#elapsed()} ${cells}${describe(progress)}`, process.stderr.columns || 80);
    process.stderr.write(ERASE_LINE + this.#bar);
  }

  #log(progress: Progress): void {
    const text = describe(progress);
    const tenths = Math.floor((shareOf(progress) ?? 0) * 10);
    if (!text || (tenths <= this.#loggedTenths && performance.now() - this.#loggedAt < LOG_INTERVAL_MS)) return;
    this.#loggedAt = performance.now();
    this.#loggedTenths = Math.max(tenths, this.#loggedTenths);
    this.note(text);
  }

  #elapsed(): string {
    return `${((performance.now() - this.#start) / 1000).toFixed(1)}s`;
  }
}
