// A network that exists only inside an injected `fetch`.
import { ORIGIN } from "./documents.js";

/**
 * Each key of `routes` is a URL without its query, or a path on `ORIGIN`. Each value is a JSON document, or a function
 * of the recorded request that returns a document or a `Response`. Any other address answers 404.
 */
export function network(routes) {
  const requests = [];
  const addressOf = (key) => (key.startsWith("/") ? ORIGIN + key : key);

  async function fetch(request) {
    const url = new URL(request.url);
    const body = await request.text();
    const seen = {
      method: request.method,
      address: url.origin + url.pathname,
      query: Object.fromEntries(url.searchParams),
      headers: Object.fromEntries(request.headers),
      body,
      at: performance.now(),
    };
    requests.push(seen);
    const route = Object.entries(routes).find(([key]) => addressOf(key) === seen.address)?.[1];
    if (route === undefined) return new Response(null, { status: 404 });
    const answer = typeof route === "function" ? await route(seen) : route;
    return answer instanceof Response ? answer : Response.json(answer);
  }

  return { fetch, requests, sentTo: (key) => requests.filter(({ address }) => address === addressOf(key)) };
}

/** Returns a route that gives these answers in turn, and then repeats the last. */
export function inTurn(...answers) {
  return (request) => {
    const answer = answers.length > 1 ? answers.shift() : answers[0];
    return typeof answer === "function" ? answer(request) : answer;
  };
}

export const withStatus = (status, body, headers) => () =>
  body === undefined ? new Response(null, { status, headers }) : Response.json(body, { status, headers });

export const redirectTo = (location) => withStatus(307, undefined, { location });

/**
 * Returns a handler that answers after eight seconds. That is within every default timeout, and far past the ones that
 * the tests set, so a call fails only if its timeout was applied.
 */
export const slowly =
  (handler) =>
  (...given) =>
    new Promise((resolve) => setTimeout(resolve, 8000).unref()).then(() => handler(...given));
