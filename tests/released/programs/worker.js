// Uses every entry in a Cloudflare Worker, and answers with what it found.
import * as main from "skill-sharing";
import "skill-sharing/engine";
import * as provider from "skill-sharing/provider";
import * as registry from "skill-sharing/registry";
import * as tools from "skill-sharing/tools";
import { useEntries } from "./use-entries.js";

// Workers forbid I/O, timers and randomness in the global scope, where these two are documented to work.
main.createClient();
main.validateIndex("{}");

export default {
  async fetch(_request, env) {
    return Response.json(await useEntries({ main, provider, registry, tools }, provider.d1Store(env.DB)));
  },
};
