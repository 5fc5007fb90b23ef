import { invoke } from "skill-sharing";
import { fromOpenApi } from "skill-sharing/openapi";
import { createProvider } from "skill-sharing/provider";
import { ORIGIN } from "./fixtures.js";

export const API = "https://api.example.com";
export const KEY = "k3y/9f+27=Qx_secret";

export const documentOf = (paths, more) => ({
  openapi: "3.1.0",
  info: { title: "Example", version: "1.0.0" },
  servers: [{ url: `${API}/v1` }],
  paths,
  ...more,
});

/** A document of one operation. `route` is its method and path, such as "get /pets". */
export function operationOf(route, operation, more) {
  const [method, path] = route.split(" ");
  return documentOf({ [path]: { [method]: { operationId: "call", ...operation } } }, more);
}

export const bodyOf = (schema, type = "application/json", more) => ({
  requestBody: { required: true, content: { [type]: { schema, ...more } } },
});

export const replyOf = (type, schema) => ({
  responses: { 200: { description: "Done", content: { [type]: { schema } } } },
});

/** The members of a document whose operations all ask for this one scheme, which is named `key`. */
export const securedBy = (scheme) => ({ security: [{ key: [] }], components: { securitySchemes: { key: scheme } } });

/** Imports a document and serves its skills. The API is `reply`, which exists only inside a `fetch`. */
export function importing(document, { reply = () => Response.json({}), store, ...options } = {}) {
  const [requests, errors] = [[], []];
  const fetch = async (request) => {
    const { method, url, headers } = request;
    const bytes = new Uint8Array(await request.arrayBuffer());
    requests.push({ method, url, headers: Object.fromEntries(headers), bytes, text: new TextDecoder().decode(bytes) });
    return reply(request);
  };
  const { provider, skills, skipped } = fromOpenApi(document, { access: "public", fetch, ...options });
  const handler = createProvider({ provider, skills, store, onError: (error) => errors.push(error) });
  const client = { fetch: (request) => handler.fetch(request), pollIntervalMs: 1 };
  const urlOf = (name) => `${ORIGIN}/skills/${skills.find(({ id }) => !name || id.endsWith(`.${name}`)).id}`;
  const call = (inputs = {}, name) => invoke(urlOf(name), inputs, client);
  /** Makes a call, and returns the request that the API got. */
  const sent = (inputs, name) => call(inputs, name).then(() => requests.at(-1));
  return { provider, skills, skipped, requests, errors, handler, client, urlOf, call, sent };
}
