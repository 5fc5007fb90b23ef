// Runs the benchmarks that are named, or else all of them, each in a process of its own. docs/benchmarks.md has their results.
import { fail, run } from "./commands.js";

/** The other files in benches/ are parts of these. They are in the order of docs/benchmarks.md. */
const BENCHMARKS = [
  "worker-size",
  "validation",
  "discover",
  "start-up",
  "schemas",
  "job",
  "limits",
  "inline-call",
  "provider",
  "node-handler",
  "postgres",
  "registry",
  "search",
  "openapi",
];

const named = process.argv.slice(2);
const unknown = named.find((name) => !BENCHMARKS.includes(name));
if (unknown) fail(`There is no benchmark "${unknown}". Choose from: ${BENCHMARKS.join(", ")}.`);

run("node", ["scripts/build.js"]);
for (const name of named.length > 0 ? named : BENCHMARKS) {
  if (name === "openapi" && named.length === 0 && !process.env.INTEROP_DATA) {
    console.log('\nThe benchmark "openapi" was left out. It needs INTEROP_DATA, the folder of the interop data.');
  } else {
    run("node", [`benches/${name}.js`]);
  }
}
