// The flags with which `serve` and `mcp` turn an OpenAPI document or an MCP server into skills.
import { SkillError } from "../load-inline.js";
import { UsageError } from "./failure.js";
import type { NetworkFlags } from "./network.js";
import { printWarning } from "./problems.js";

export interface ImportFlags extends NetworkFlags {
  openapi?: string;
  mcp?: string;
  baseUrl?: string;
  include?: string[];
  idPrefix?: string;
}

export interface Session {
  /** The version of this package, which an MCP server is told. */
  version: string;
  /** Aborts if `serve` cannot start. An open connection would then keep the process alive. */
  signal: AbortSignal;
}

/** Whether `text` is the pattern, in which `*` stands for any text. A regular expression could backtrack for long. */
function matches(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.slice(position).endsWith(last);
}

/** The patterns of `--include`. */
export class Selection {
  readonly #unused: Set<string>;

  constructor(private readonly patterns: string[] | undefined) {
    this.#unused = new Set(patterns);
  }

  /** `names` are all that one operation or tool goes by. */
  includes(names: (string | undefined)[]): boolean {
    if (!this.patterns) return true;
    const fitting = this.patterns.filter((pattern) =>
      names.some((name) => name !== undefined && matches(pattern.toLowerCase(), name.toLowerCase())),
    );
    for (const pattern of fitting) this.#unused.delete(pattern);
    return fitting.length > 0;
  }

  warnOfUnusedPatterns(): void {
    for (const pattern of this.#unused) printWarning(`--include ${pattern} matches nothing.`);
  }
}

export function requireSkills(skills: unknown[]): void {
  if (skills.length > 0) return;
  throw Object.assign(new SkillError("SKILL_NOT_FOUND", "No skill was made, so there is nothing to serve."), {
    reason: "document",
  });
}

/** The library's messages name its own options. */
export const withFlagNames = (message: string): string =>
  message.replace(/(options\.)?baseUrl/g, "--base-url").replace(/(options\.)?idPrefix/g, "--id-prefix");

/** The library throws a `TypeError` for a misused option, and here the options come from flags. */
export function asUsageError(error: unknown): unknown {
  return error instanceof TypeError ? new UsageError(withFlagNames(error.message)) : error;
}
