import * as client from "skill-sharing";
import "skill-sharing/engine";
import * as mcp from "skill-sharing/mcp";
import * as node from "skill-sharing/node";
import * as openapi from "skill-sharing/openapi";
import * as provider from "skill-sharing/provider";
import * as light from "skill-sharing/provider-light";
import * as registry from "skill-sharing/registry";
import * as tools from "skill-sharing/tools";
import { defineTests } from "./entries.cjs";

defineTests({ client, provider, light, registry, tools, node, openapi, mcp });
