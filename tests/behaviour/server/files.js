// Outputs that are files, from our provider to our client.
import { expect } from "chai";
import { invoke, submit, waitFor } from "skill-sharing";
import { memoryStore } from "skill-sharing/provider";
import keptRows from "../../samples/store-format-2.json" with { type: "json" };
import { fails, pause } from "../fixtures.js";
import { DEFERRED, ORIGIN, providing } from "./fixtures.js";

const INPUTS = { text: "hi" };
const PDF = { output: { content_type: "application/pdf" } };
const BYTES = Uint8Array.from({ length: 256 }, (_, index) => index);

/** A provider of this skill without a store, with one, and with one that the call does not wait for. */
const everyWay = (skill, options) => [
  providing({ ...PDF, ...skill }, options),
  providing({ ...PDF, ...skill }, { ...options, store: memoryStore() }),
  providing({ ...PDF, ...skill, inline: true }, { ...options, store: memoryStore() }),
];

export default {
  async "bytes, a Blob and a Response each arrive as they were, with their content type"() {
    const headers = { "content-type": "image/png", "x-upstream": "secret" };
    for (const [run, output, contentType] of [
      [() => BYTES.subarray(10, 20), BYTES.slice(10, 20), "application/pdf"],
      [() => new Uint8Array(0), new Uint8Array(0), "application/pdf"],
      [() => BYTES.slice().buffer, BYTES, "application/pdf"],
      [() => new Blob([BYTES]), BYTES, "application/pdf"],
      [() => new Blob(["a,é"], { type: "text/csv" }), "a,é", "text/csv"],
      [() => new Response(BYTES, { status: 201, headers }), BYTES, "image/png"],
    ]) {
      for (const provider of everyWay({ run })) {
        const fetch = async (request) => {
          const response = await provider.fetch(request);
          expect(response.headers.has("x-upstream")).to.equal(false);
          return response;
        };
        const result = await invoke(provider.url, INPUTS, { fetch });
        expect([result.output, result.contentType.split(";")[0], provider.errors]).to.eql([output, contentType, []]);
      }
    }
  },

  async "a text file that reads like the protocol's reply is still only a file"() {
    const text = '{"status":"failed","execution_id":"other"}';
    const run = () => new Blob([text], { type: "text/plain" });
    for (const { url, fetch } of everyWay({ run, output: { content_type: "text/plain" } })) {
      expect((await invoke(url, INPUTS, { fetch })).output).to.equal(text);
    }
  },

  async "a Response that is not 2xx fails, and only the operator hears why"() {
    for (const { url, fetch, errors } of everyWay({ run: () => new Response("secret", { status: 404 }) })) {
      const error = await fails(invoke(url, INPUTS, { fetch }), "EXECUTION_FAILED", "provider");
      expect(error.details.message).to.equal("The skill failed. Its provider has the details.");
      expect(errors[0].message).to.include("status 404");
    }
  },

  async "a file past maxBytes fails, and an endless one is not read on"() {
    let cancels = 0;
    const stream = () => new ReadableStream({ pull: (it) => it.enqueue(BYTES.slice()), cancel: () => void cancels++ });
    for (const run of [
      () => new Uint8Array(1001),
      () => new Blob([new Uint8Array(1001)]),
      () => new Response(stream()),
    ]) {
      const { url, fetch } = providing({ ...PDF, run }, { maxBytes: 1000 });
      const error = await fails(invoke(url, INPUTS, { fetch }), "EXECUTION_FAILED", "provider");
      expect(error.details.message).to.include("is larger than 1000 bytes");
    }
    expect(cancels).to.equal(1);
    for (const { url, fetch } of everyWay({ run: () => new Uint8Array(1000) }, { maxBytes: 1000 })) {
      expect((await invoke(url, INPUTS, { fetch })).output).to.have.length(1000);
    }
  },

  async "a file from a skill of JSON fails with what to change"() {
    const { call } = providing({ run: () => new Blob([BYTES]) });
    expect((await call()).body.error.message).to.include("give the skill its type in output.content_type");
  },

  async "deferred work can complete with a file, which get shows too"() {
    const { url, fetch, complete, get } = providing({ ...PDF, ...DEFERRED }, { store: memoryStore() });
    const execution = await submit(url, INPUTS, { fetch });
    expect(await complete(execution.execution_id, new Blob([BYTES], { type: "image/png" }))).to.equal(true);
    for (const { output, contentType } of [await waitFor(execution, { fetch }), await get(execution.execution_id)]) {
      expect([output, contentType]).to.eql([BYTES, "image/png"]);
    }
  },

  async "the kept rows of a file and of progress still open"() {
    const store = memoryStore();
    for (const row of keptRows.rows) await store.swap({ ...row, isFinal: false });
    const { fetch, get } = providing({ ...PDF, ...DEFERRED }, { store });
    const reply = await fetch(new Request(`${ORIGIN}/invocations/${keptRows.withFile}/result`));
    expect([reply.headers.get("content-type"), new Uint8Array(await reply.arrayBuffer())]).to.eql(["image/png", BYTES]);
    expect((await get(keptRows.withProgress)).progress).to.eql({ done: 3, total: 10, message: "Page 3 é" });
  },

  async "a full store refuses an inline call for a file before it runs"() {
    let runs = 0;
    const run = () => ((runs += 1), new Uint8Array(3000));
    const { call } = providing({ ...PDF, inline: true, run }, { store: memoryStore({ capacity: 2000 }) });
    expect([(await call()).body.status, (await call()).status, runs]).to.eql(["completed", 503, 1]);
  },

  async "a Response is no longer read once the time is up"() {
    let isCancelled = false;
    const body = new ReadableStream({ pull: () => pause(10), cancel: () => void (isCancelled = true) });
    const { call, errors } = providing({ ...PDF, timeout_ms: 30, run: () => new Response(body) });
    expect((await call()).body.status).to.equal("timeout");
    await pause(30);
    expect([isCancelled, errors]).to.eql([true, []]);
  },
};
