// Uses every entry from CommonJS, and prints what it found.
const main = require("skill-sharing");
const provider = require("skill-sharing/provider");
const registry = require("skill-sharing/registry");
const tools = require("skill-sharing/tools");
require("skill-sharing/engine");

void import("./use-entries.js").then(async ({ useEntries }) => {
  const report = await useEntries({ main, provider, registry, tools }, provider.memoryStore());
  console.log(JSON.stringify(report));
});
