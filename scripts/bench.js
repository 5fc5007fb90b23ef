// Runs the benchmarks that are named, or else those of docs/benchmarks.md and docs/schemas.md, each in a process of its own.
import { run } from "./commands.js";

const named = process.argv.slice(2);

run("node", ["scripts/build.js"]);
for (const name of named.length > 0 ? named : ["validation", "start-up", "job", "limits", "schemas"]) {
  run("node", [`benches/${name}.js`]);
}
