// The suite that every runtime runs. A case is given `serve`, which starts a scripted server, and `runtime`.
import addresses from "./addresses.js";
import calls from "./calls.js";
import client from "./client.js";
import credentials from "./credentials.js";
import discovery from "./discovery.js";
import exactValues from "./exact-values.js";
import extensions from "./extensions.js";
import faults from "./faults.js";
import oauthGrants from "./oauth-grants.js";
import oauth from "./oauth.js";
import options from "./options.js";
import outcomes from "./outcomes.js";
import schemas from "./schemas.js";
import search from "./search.js";
import files from "./server/files.js";
import longWork from "./server/long-work.js";
import openapi from "./server/openapi.js";
import operation from "./server/operation.js";
import roundTrips from "./server/round-trips.js";
import typed from "./server/typed.js";
import tolerance from "./tolerance.js";
import toolsSearch from "./tools-search.js";
import toolsWaiting from "./tools-waiting.js";
import tools from "./tools.js";
import trust from "./trust.js";
import validation from "./validation.js";

const topics = [
  validation,
  tolerance,
  schemas,
  discovery,
  calls,
  faults,
  outcomes,
  exactValues,
  credentials,
  oauth,
  oauthGrants,
  client,
  addresses,
  options,
  trust,
  tools,
  toolsSearch,
  toolsWaiting,
  extensions,
  search,
];
const cases = [...topics, roundTrips, longWork, files, operation, typed, openapi].flatMap(Object.entries);

export const names = cases.map(([name]) => name);

/** Gives nothing if the case passes, and else what went wrong. */
export async function runCase(index, controlOrigin, runtime) {
  const control = async (order) => (await fetch(controlOrigin, { method: "POST", body: JSON.stringify(order) })).json();
  const serve = async (routes, cors) => {
    const origin = await control({ start: { routes, cors } });
    return { origin, requests: () => control({ requestsTo: origin }), stop: () => control({ stop: origin }) };
  };
  try {
    await cases[index][1]({ serve, runtime });
    return null;
  } catch (error) {
    return `${error}\n${error?.stack}`;
  }
}
