// The skills that one caller may see, as the tools of an MCP server.
import { type ListToolsResult, ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import PACKAGE from "../../../../package.json" with { type: "json" };
import type { Client } from "../../client.js";
import type { SkillIndex, SkillIndexEntry } from "../../documents.js";
import { SkillError } from "../../error.js";
import { mayBeNamed, nameOf } from "../../tools/names.js";
import { type SkillTool, toolOf } from "../../tools/skill-tool.js";
import type { Setting } from "../handler.js";
import { UNKNOWN_CURSOR, pageOf } from "../pages.js";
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

  server.setRequestHandler("tools/list", ({ params }) => list(exchange, params?.cursor).catch(conceal));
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

/** A cursor is the id of the page's first skill. */
async function list(exchange: Exchange, cursor: string | undefined) {
  const client = exchange.caller.client();
  const items = exchange.index.skills.map((entry) => ({
    cursor: entry.id,
    define: () => definitionOf(exchange, client, entry),
  }));
  const page = await pageOf(items, cursor);
  if (!page) throw new ProtocolError(InvalidParams, UNKNOWN_CURSOR);
  // The SDK's type for a schema takes only JSON values, which ours cannot promise in its type.
  return page as ListToolsResult;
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
