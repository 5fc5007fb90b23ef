// What the bundle of `jest.js` uses in place of these globals. Jest's jsdom has no `fetch`, streams, text encoding
// or `crypto.subtle`, so they are taken from the Node process around it. The test's own globals are left as they are.
import { runInThisContext } from "node:vm";

/** @type {typeof globalThis} */
const node = runInThisContext("globalThis");

// jsdom has its own of these, but Node's `Request` refuses that signal, and that `crypto` cannot sign.
export const { AbortController, crypto } = node;

// A test that brings its own `fetch` may bring the classes that go with it.
export const {
  Headers = node.Headers,
  ReadableStream = node.ReadableStream,
  Request = node.Request,
  Response = node.Response,
  TextDecoder = node.TextDecoder,
  TextEncoder = node.TextEncoder,
} = globalThis;

/** @type {typeof fetch} It is looked up at each call, as tests replace it. */
const currentFetch = (...args) => (globalThis["fetch"] ?? node.fetch)(...args);
export { currentFetch as "globalThis.fetch" };
