// `skill-sharing discover`
import stringWidth from "string-width";
import { type CapabilityType, type Discovery, discover } from "../load-inline.js";
import { type CallFlags, optionsFor, targetOf } from "./network.js";
import { printRejected, printWarnings, describeTrust } from "./problems.js";
import { clipped, counted, stdout, printable, toJson } from "./terminal.js";

/** A longer cell is not allowed to widen its column. */
const WIDEST_COLUMN = 48;

function printTable({ skills }: Discovery): void {
  const hasTrust = skills.some(({ trust }) => trust);
  const rows = skills.map(({ id, name, capability_type, access, version, trust }) => [
    printable(id),
    printable(clipped(name, 32)),
    capability_type,
    access,
    clipped(version, 20),
    ...(hasTrust ? [trust?.reason ?? trust?.status ?? ""] : []),
  ]);
  const headings = ["ID", "NAME", "TYPE", "ACCESS", "VERSION", ...(hasTrust ? ["TRUST"] : [])];
  const widths = headings.map((head, column) =>
    rows.reduce(
      (widest, row) => Math.max(widest, Math.min(stringWidth(row[column] ?? ""), WIDEST_COLUMN)),
      head.length,
    ),
  );
  const formatRow = (cells: string[]) =>
    cells.map((cell, column) => cell + " ".repeat(2 + Math.max(0, (widths[column] ?? 0) - stringWidth(cell)))).join("");
  const room = Math.max(20, (process.stdout.columns || 200) - formatRow(headings).length);
  stdout.line(stdout.colors.bold(`${formatRow(headings)}DESCRIPTION`));
  for (const [place, { description }] of skills.entries()) {
    stdout.line((formatRow(rows[place] ?? []) + printable(clipped(description.replace(/\s+/g, " "), room))).trimEnd());
  }
}

interface DiscoverFlags extends CallFlags {
  type?: CapabilityType;
  search?: string;
  limit?: number;
}

async function discoveryOf(target: string, flags: DiscoverFlags): Promise<Discovery> {
  const { search, limit } = flags;
  const address = targetOf(target, flags);
  const options = { ...optionsFor([target], flags), type: flags.type };
  if (search === undefined) return discover(address, options);
  if (flags.registry) {
    const ranked = await discover(address, { ...options, search, limit });
    if (!ranked.warnings.some(({ code }) => code === "search-ignored")) return ranked;
  }
  // A provider does not rank, and nor do some registries, so the whole list is ranked here.
  const whole = await discover(address, options);
  const { findSkills } = await import("../load-tools-inline.js");
  return { ...whole, skills: await findSkills(whole, search, { limit }) };
}

export async function list(target: string, flags: DiscoverFlags): Promise<void> {
  const discovery = await discoveryOf(target, flags);
  if (flags.json) return stdout.line(toJson(discovery));
  const { provider, url, trust, skills, warnings } = discovery;
  const name = stdout.colors.bold(printable(clipped(provider?.name ?? "Registry", 200)));
  const count = counted(skills.length, flags.search === undefined ? "skill" : "matching skill");
  stdout.line(`${name}: ${count} at ${printable(url)}`);
  if (trust) stdout.line(`Trust: ${describeTrust(trust)}`);
  if (skills.length > 0) printTable(discovery);
  printRejected(stdout, discovery);
  printWarnings(warnings);
}
