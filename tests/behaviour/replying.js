import { fakeFetch } from "./fixtures.js";

/** A `fetch` that gives these replies in turn, and then repeats the last. A step that is an error is thrown. */
export function replying(...steps) {
  return fakeFetch(() => {
    const step = steps.length > 1 ? steps.shift() : steps[0];
    if (step instanceof Error) throw step;
    const { status, headers, json, body = json && JSON.stringify(json) } = step;
    return new Response(body, { status: status ?? 200, headers: { "content-type": "application/json", ...headers } });
  });
}
