// Uses every entry from an ES module, and prints what it found.
import * as main from "skill-sharing";
import "skill-sharing/engine";
import * as provider from "skill-sharing/provider";
import * as registry from "skill-sharing/registry";
import * as tools from "skill-sharing/tools";
import { useEntries } from "./use-entries.js";

console.log(JSON.stringify(await useEntries({ main, provider, registry, tools }, provider.memoryStore())));
