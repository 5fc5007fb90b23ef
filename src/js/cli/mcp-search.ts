// The tools that `skill-sharing mcp --search` serves. The list is fixed, and only what they search grows.
import "../load-tools-inline.js";
import { callSkill, searchSkills } from "../tools/fixed-tools.js";
import { Loader } from "../tools/loading.js";
import type { ModelTool } from "../tools/model-tools.js";
import { SkillSearch } from "../tools/skill-search.js";
import { printError } from "./failure.js";
import type { Catalog, Serving } from "./mcp-catalog.js";
import { readTargets } from "./mcp-targets.js";
import { printSkipped } from "./problems.js";

export function searchingCatalog({ targets, imported, style, runSkill, extraTools }: Serving): Catalog {
  const skills = new SkillSearch(({ message }, { id }) => printSkipped(id, message), printError);
  if (imported) skills.addListing(imported, new Loader(imported.options, style));
  // A registry is asked at each search, so only providers are read now.
  for (const { address, options } of targets) {
    if (typeof address !== "string") skills.addRegistry(address.registry, new Loader(options, style));
  }
  const providers = targets.filter(({ address }) => typeof address === "string");
  let hasSource = Boolean(imported) || providers.length < targets.length;
  const reading = readTargets(providers, (discovery, options) => {
    skills.addListing(discovery, new Loader(options, style));
    hasSource = true;
  });

  function onceRead({ definition, run }: ModelTool): ModelTool {
    return {
      definition,
      async run(inputs, options) {
        await reading.ready;
        // With nothing to search yet, an empty answer would tell the model that there is no such skill.
        if (!hasSource) await reading.complete;
        return run(inputs, options);
      },
    };
  }
  const tools = [searchSkills(skills), callSkill(skills, runSkill)].map(onceRead);
  return {
    complete: reading.complete.then(() => hasSource),
    ready: Promise.resolve(),
    byName: () => new Map([...tools, ...extraTools].map((tool) => [tool.definition.name, tool])),
  };
}
