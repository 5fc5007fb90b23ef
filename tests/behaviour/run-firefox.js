// Posts the names of the cases, then the outcome of each, and last whatever was thrown or rejected unseen.
import { names, runCase } from "./suite.js";

const query = new URLSearchParams(location.search);
const post = (message) => fetch(query.get("inbox"), { method: "POST", body: JSON.stringify(message) });

const unseen = [];
addEventListener("error", ({ message }) => unseen.push(message));
addEventListener("unhandledrejection", ({ reason }) => unseen.push(String(reason)));

await post(names);
for (const index of names.keys()) await post(await runCase(index, query.get("control"), "firefox"));
await post(unseen);
