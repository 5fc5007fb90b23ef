// The tools of an MCP server, as skills.
import { SkillError } from "../error.js";
import { aFiniteNumberFrom, aFunction, anObject, anObjectOf, matching, oneOf, rule } from "../rules.js";
import { outputSchemaOf, parametersOf } from "../server/parameters.js";
import { createProvider } from "../server/provider.js";
import type { Skill } from "../server/types.js";
import { isOutOfStack, tagOf } from "../values.js";
import { LONGEST_PREFIX, idOf, prefixOf } from "./ids.js";
import { listTools } from "./requests.js";
import { runTool } from "./run-tool.js";
import type { McpClient, McpImport, McpOptions, McpTool } from "./types.js";

const DEFAULT_TIMEOUT_MS = 600_000;
/** Names and descriptions are in the index too, which has a size limit that all the skills share. */
const LONGEST_NAME = 200;
const LONGEST_DESCRIPTION = 10_000;
const PLAIN_VERSION = /^(0|[1-9]\d{0,8})(\.(0|[1-9]\d{0,8})){2}$/;

const aClient = rule("a Client of the MCP SDK", (value) =>
  ["request", "callTool", "getServerVersion"].every((method) => typeof Object(value)[method] === "function"),
);

const optionsRule = anObjectOf({
  access: oneOf(["public", "restricted", "private"]),
  auth: anObject,
  scopes: rule('an array of scopes, such as ["read"]', Array.isArray),
  idPrefix: matching(
    `up to ${LONGEST_PREFIX} letters, digits, hyphens and underscores, with dots between labels, such as "com.example"`,
    new RegExp(`^(?=.{1,${LONGEST_PREFIX}}$)[\\w-]+(\\.[\\w-]+)*$`),
  ),
  include: aFunction,
  timeoutMs: aFiniteNumberFrom(1),
});

/** What all the skills of one server have in common. */
type Shared = Omit<Skill, "id" | "name" | "description" | "inputs" | "run">;

/** Why a tool cannot be a skill. */
class Unusable extends Error {}

/** Reads the tools of a connected client once, and makes a skill of each. Pass the result to `createProvider`. */
export async function fromMcp(client: McpClient, options: McpOptions): Promise<McpImport> {
  checkArguments(client, options);
  const server = client.getServerVersion();
  const shared = sharedMembers(options, server?.version ?? "");
  const prefix = options.idPrefix ?? prefixOf(server?.name ?? "");

  const skills = new Map<string, Skill>();
  const skipped: McpImport["skipped"] = [];
  for (const tool of (await listTools(client)) as McpTool[]) {
    if (typeof tool?.name !== "string" || tool.name === "") {
      skipped.push({ name: "", reason: "It has no name." });
      continue;
    }
    if (options.include && !(await options.include(tool))) continue;
    const id = await idOf(prefix, tool.name);
    try {
      if (skills.has(id)) throw new Unusable("An earlier tool has the same name.");
      skills.set(id, tried({ ...shared, id, ...membersOf(client, tool) }));
    } catch (error) {
      skipped.push({ name: tool.name, reason: reasonFor(error) });
    }
  }
  const name = firstText([server?.title, server?.name], LONGEST_NAME) ?? "MCP server";
  return { provider: { name }, skills: [...skills.values()], skipped };
}

function checkArguments(client: McpClient, options: McpOptions): void {
  aClient(client, "client");
  optionsRule(options ?? {}, "options");
  if (!options?.access) {
    throw new TypeError(
      'options.access is required, as callers get all the power of this client. Set it to "restricted" or "private", with auth, or to "public" if anyone may call every tool.',
    );
  }
  if (!client.transport) throw new TypeError("The client is not connected. Await client.connect(transport) first.");
}

function sharedMembers({ access, auth, scopes, timeoutMs }: McpOptions, serverVersion: string): Shared {
  const shared: Shared = {
    version: PLAIN_VERSION.test(serverVersion) ? serverVersion : "1.0.0",
    capability_type: "api",
    access,
    ...(auth && { auth }),
    ...(scopes && { scopes }),
    timeout_ms: Math.ceil(timeoutMs ?? DEFAULT_TIMEOUT_MS),
    // Without a store, hanging up is the only way in which a caller can cancel.
    abortOnDisconnect: true,
  };
  // A mistake in the options must be told as one, and not as the fault of every tool.
  try {
    tried({ ...shared, id: "of.every-tool", name: "Tool", description: "A tool", inputs: [], run() {} });
  } catch (cause) {
    throw new TypeError(`options.access, auth and scopes cannot be used as they are. ${reasonFor(cause)}`, { cause });
  }
  return shared;
}

function membersOf(client: McpClient, tool: McpTool): Omit<Skill, keyof Shared | "id"> & Pick<Skill, "output"> {
  const { title, annotations, description, inputSchema, outputSchema, execution } = tool;
  if (execution?.taskSupport === "required") throw new Unusable("It runs only as an MCP task, which is not supported.");
  if (tagOf(inputSchema) !== "Object" || (inputSchema.type ?? "object") !== "object") {
    throw new Unusable("Its inputSchema is not the schema of an object.");
  }
  const name = firstText([title, annotations?.title, tool.name], LONGEST_NAME) ?? "Tool";
  return {
    name,
    // The signed edition does not allow an empty description.
    description: firstText([description], LONGEST_DESCRIPTION) ?? name,
    inputs: parametersOf(signable(inputSchema)),
    output: { content_type: "application/json", ...describedOutput(outputSchema) },
    run: (inputs, context) => runTool(client, tool, inputs, context),
  };
}

/** A tool can be called without its output's schema, so one that cannot be used is only left out. */
function describedOutput(outputSchema: McpTool["outputSchema"]): { schema?: Record<string, unknown> } {
  try {
    return outputSchema ? { schema: outputSchemaOf(signable(outputSchema)) } : {};
  } catch {
    return {};
  }
}

/** Returns the skill if a provider takes it without complaint, and otherwise throws the complaint. */
function tried(skill: Skill): Skill {
  const complaints: unknown[] = [];
  const onError = (error: unknown) => complaints.push(error);
  createProvider({ provider: { name: "Trial" }, skills: [skill], authenticate: () => null, onError });
  const tooLarge = complaints.find((error) => error instanceof SkillError && error.reason === "too-large");
  if (tooLarge) throw new Unusable("Its descriptor would be larger than the 1 MiB that clients read.");
  return skill;
}

function reasonFor(error: unknown): string {
  if (isOutOfStack(error)) return "Its schema is nested too deeply.";
  return (error as Error).message.replace(/, at skills\[0\],/, "");
}

/** Half of a surrogate pair cannot be signed, so one in a single tool would stop a provider that signs. */
const wellFormed = (text: string) => text.replace(/\p{Surrogate}/gu, "\ufffd");

function signable(schema: Record<string, unknown>): Record<string, unknown> {
  // `JSON.stringify` escapes only the surrogates that stand alone.
  const json = JSON.stringify(schema).replace(/\\\\|\\ud[89a-f]../g, (found) => (found.length > 2 ? "\ufffd" : found));
  return JSON.parse(json);
}

function firstText(candidates: unknown[], longest: number): string | undefined {
  const text = candidates.find((candidate): candidate is string => typeof candidate === "string" && candidate !== "");
  return text && wellFormed(text.length > longest ? `${text.slice(0, longest - 1)}…` : text);
}
