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

export async function list(target: string, flags: CallFlags & { type?: CapabilityType }): Promise<void> {
  const discovery = await discover(targetOf(target, flags), { ...optionsFor([target], flags), type: flags.type });
  if (flags.json) return stdout.line(toJson(discovery));
  const { provider, url, trust, skills, warnings } = discovery;
  const name = stdout.colors.bold(printable(clipped(provider?.name ?? "Registry", 200)));
  stdout.line(`${name}: ${counted(skills.length, "skill")} at ${printable(url)}`);
  if (trust) stdout.line(`Trust: ${describeTrust(trust)}`);
  if (skills.length > 0) printTable(discovery);
  printRejected(stdout, discovery);
  printWarnings(warnings);
}
