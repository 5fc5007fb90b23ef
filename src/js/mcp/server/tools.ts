// The skills that one caller may see, as the tools of an MCP server.
import { ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import PACKAGE from "../../../../package.json" with { type: "json" };
import { MESSAGE_BYTES, bytesOf } from "../../cli/mcp-results.js";
import type { Client } from "../../client.js";
import type { SkillIndex, SkillIndexEntry } from "../../documents.js";
import { SkillError } from "../../error.js";
import { mayBeNamed, nameOf } from "../../tools/names.js";
import { type SkillTool, toolOf } from "../../tools/skill-tool.js";
import type { Setting } from "../handler.js";
import { call } from "./call.js";
import { type Caller, Refused } from "./caller.js";

const { InternalError, InvalidParams } = ProtocolErrorCode;

export interface Exchange {
  caller: Caller;
  index: SkillIndex;
  setting: Setting;
  /** `modern` is MCP's revision 2026-07-28, and `legacy` any before it. */
  era: "modern" | "legacy";
}

/** Uses the SDK's low-level server, because it is the provider that checks the arguments. */
export function serverFor(exchange: Exchange): Server {
  const { caller, index, setting } = exchange;
  const server = new Server({ name: index.provider.name, version: PACKAGE.version }, { capabilities: { tools: {} } });

  // The SDK would tell the host the message of any error.
  function conceal(error: unknown): never {
    if (error instanceof ProtocolError) throw error;
    if (error instanceof Refused) throw new ProtocolError(InternalError, error.message);
    setting.notifyOperator(error);
    throw new ProtocolError(InternalError, "The server failed.");
  }

  server.setRequestHandler("tools/list", ({ params }) => pageOf(exchange, params?.cursor).catch(conceal));
  server.setRequestHandler("tools/call", ({ params }, { mcpReq }) => {
    const result = find(exchange, caller.client(mcpReq.signal), params.name).then((tool) =>
      call(tool, params.arguments, mcpReq, exchange),
    );
    // Once the host has hung up, there may still be an execution to cancel.
    setting.keepAlive(result.catch(() => {}));
    return result.catch(conceal);
  });
  return server;
}

async function toolFor({ caller }: Exchange, client: Client, entry: SkillIndexEntry): Promise<SkillTool> {
  return toolOf(client, { ...entry, descriptor: await caller.readDescriptor(entry) }, { isMixed: false });
}

/** A skill that the caller may not see is not in the index, so it gets the same answer as one that does not exist. */
async function find(exchange: Exchange, client: Client, name: string): Promise<SkillTool> {
  for (const entry of exchange.index.skills) {
    const isNamed = mayBeNamed(entry.id, name, {}) && (await nameOf(entry.id, undefined)) === name;
    if (isNamed) return toolFor(exchange, client, entry);
  }
  throw new ProtocolError(InvalidParams, "There is no such tool.");
}

/** A page has as many tools as fit in one message. A cursor is the id of the page's first skill. */
async function pageOf(exchange: Exchange, cursor: string | undefined) {
  const { skills } = exchange.index;
  const start = cursor === undefined ? 0 : skills.findIndex(({ id }) => id === cursor);
  if (start < 0) throw new ProtocolError(InvalidParams, "The cursor is not one of this server's.");
  const client = exchange.caller.client();
  const tools = [];
  let bytes = 0;
  for (const entry of skills.slice(start)) {
    const definition = await definitionOf(exchange, client, entry);
    if (!definition) continue;
    bytes += bytesOf(definition) + ",".length;
    if (bytes > MESSAGE_BYTES && tools.length > 0) return { tools, nextCursor: entry.id };
    tools.push(definition);
  }
  return { tools };
}

/** Returns null for a skill that cannot be a tool, of which the operator hears once. */
async function definitionOf(exchange: Exchange, client: Client, entry: SkillIndexEntry) {
  const { toolCache, notifyOperator } = exchange.setting;
  let text = toolCache.get(entry.id);
  try {
    text ??= JSON.stringify((await toolFor(exchange, client, entry)).definition);
  } catch (cause) {
    if (!(cause instanceof SkillError)) throw cause;
    notifyOperator(new SkillError(cause.code, `${entry.id} gives no tool. ${cause.message}`, { cause }));
    text = "null";
  }
  toolCache.set(entry.id, text);
  return JSON.parse(text);
}
