// Prints or saves the output of a call.
import { constants, fstatSync, statSync } from "node:fs";
import { access, writeFile } from "node:fs/promises";
import path from "node:path";
import { exactOutputText } from "../exact-output.js";
import type { Result, Status } from "../load-inline.js";
import { EXIT, UsageError, printError } from "./failure.js";
import { describeSystemError } from "./files.js";
import { indentJson } from "./indent-json.js";
import { printWarnings } from "./problems.js";
import { counted, printable, printableBlock, stderr, stdout, toJson } from "./terminal.js";

export interface OutputFlags {
  json?: boolean;
  output?: string;
}

/** Like `toJson`, for JSON text, whose numbers stay as they are written. */
const exactJson = (text: string) => indentJson(text).split("\n").map(printable).join("\n");

const cannotWrite = (file: string, why: string) => new UsageError(`Cannot write ${file}: ${why}.`);

/** Finds a wrong `--output` before the skill runs. */
export async function checkOutputFile({ output: file }: OutputFlags): Promise<void> {
  if (file === undefined) return;
  try {
    const existing = statSync(file, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new Error("it is a folder");
    await access(existing ? file : path.dirname(file), constants.W_OK);
  } catch (error) {
    throw cannotWrite(file, describeSystemError(error));
  }
}

export function printAsJson(status: Status): void {
  const { output, ...rest } = status;
  const exact = exactOutputText(status as Result);
  if (exact !== undefined) return stdout.line(exactJson(`${JSON.stringify(rest).slice(0, -1)},"output":${exact}}`));
  const written = output instanceof Uint8Array ? { output_base64: Buffer.from(output).toString("base64") } : { output };
  stdout.line(toJson({ ...rest, ...written }));
}

export async function deliverResult(result: Result, flags: OutputFlags): Promise<void> {
  if (flags.json) return printAsJson(result);
  const exact = exactOutputText(result);
  // Nothing is rounded here, so there is no need to warn of it.
  printWarnings(result.warnings.filter(({ code }) => exact === undefined || code !== "number-rounded"));
  const { output, contentType } = result;
  if (output === undefined && exact === undefined) return;
  const isFile = output instanceof Uint8Array || typeof output === "string";
  const content = isFile ? output : `${exact === undefined ? toJson(output) : exactJson(exact)}\n`;
  if (flags.output === undefined || !(await save(content, flags.output))) print(content, contentType);
}

/** Returns whether it could. */
async function save(content: string | Uint8Array, file: string): Promise<boolean> {
  try {
    await writeFile(file, content);
    stderr.line(printable(`Saved ${counted(Buffer.byteLength(content), "byte")} in ${file}.`));
    return true;
  } catch (error) {
    printError(cannotWrite(file, `${describeSystemError(error)}. The skill has run, so its output is printed instead`));
    process.exitCode = EXIT.usage;
    return false;
  }
}

function print(content: string | Uint8Array, contentType: string | undefined): void {
  if (typeof content === "string") {
    // A text that came as a file is saved as it is. A pipe may end at a terminal, so there it is still escaped.
    const isSaved = contentType !== undefined && fstatSync(process.stdout.fd).isFile();
    process.stdout.write(isSaved ? content : printableBlock(content.endsWith("\n") ? content : `${content}\n`));
  } else if (process.stdout.isTTY) {
    const kind = contentType ? ` of ${printable(contentType)}` : "";
    stderr.line(`The output is bytes${kind}, shown in base64. A pipe, a file or --output gets them as they are.`);
    stdout.line(Buffer.from(content).toString("base64"));
  } else {
    process.stdout.write(content);
  }
}
