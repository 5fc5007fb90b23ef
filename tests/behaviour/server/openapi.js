// Skills from an OpenAPI document, from our client to the API and back.
import { expect } from "chai";
import { memoryStore } from "skill-sharing/provider";
import { KEY, bodyOf, importing, operationOf, replyOf, securedBy } from "./openapi-fixtures.js";

const YAML = `
swagger: 2.0
info: { title: Notes, version: 3 }
host: notes.example
securityDefinitions: { key: { type: apiKey, in: header, name: X-Key } }
security: [key: []]
paths:
  /notes/{id}:
    put:
      operationId: save
      parameters:
        - { name: id, in: path, required: true, type: string, pattern: "^[a-z /]+$" }
        - { name: note, in: body, schema: { properties: { text: { type: string } } } }
      responses: { 200: { description: Saved } }
`;

const rejection = (promise) =>
  promise.then(
    () => expect.fail("The call succeeded."),
    (error) => error,
  );

export default {
  async "an operation in YAML becomes a skill whose call reaches the API, with its secret"() {
    const api = importing(YAML, { secrets: { key: KEY }, reply: () => Response.json({ next: `/notes?key=${KEY}` }) });
    expect(api.skills.map(({ id, version }) => [id, version])).to.deep.equal([["example.notes.save", "3.0.0"]]);
    const { output } = await api.call({ id: "a/b c", text: "é" });
    expect(output).to.deep.equal({ next: "/notes?key=[redacted]" });
    const [{ method, url, headers, text }] = api.requests;
    expect([method, url, text]).to.deep.equal(["PUT", "https://notes.example/notes/a%2Fb%20c", '{"text":"é"}']);
    expect(headers).to.include({ "x-key": KEY, "content-type": "application/json" });
  },

  async "the platform's own fetch carries a forwarded call, and is not led to another origin"({ serve }) {
    const other = await serve({ "GET /v1/a": { json: "taken" } }, true);
    const server = await serve(
      {
        "GET /v1/a": { json: { ok: true } },
        "GET /v1/b": { status: 302, headers: { location: `${other.origin}/v1/a` } },
      },
      true,
    );
    const document = operationOf("get /{name}", {}, securedBy({ type: "apiKey", in: "query", name: "key" }));
    const api = importing(document, { baseUrl: `${server.origin}/v1`, secrets: { key: KEY }, fetch: undefined });
    expect((await api.call({ name: "a" })).output).to.deep.equal({ ok: true });
    expect((await rejection(api.call({ name: "b" }))).code).to.equal("EXECUTION_FAILED");
    expect([(await server.requests()).length, (await other.requests()).length]).to.deep.equal([2, 0]);
  },

  async "a file goes to the API as a part, and comes back as bytes, with a store too"() {
    const form = bodyOf({ properties: { photo: { type: "string", format: "binary" } } }, "multipart/form-data");
    const document = operationOf("post /thumbnails", { ...form, ...replyOf("image/png") });
    const bytes = Uint8Array.of(137, 80, 0, 255);
    for (const store of [undefined, memoryStore()]) {
      const api = importing(document, {
        store,
        reply: () => new Response(bytes, { headers: { "content-type": "image/png" } }),
      });
      expect(await api.call({ photo: "iVAA/w==" })).to.deep.include({ output: bytes, contentType: "image/png" });
      const [{ headers, bytes: body }] = api.requests;
      const photo = (await new Response(body, { headers }).formData()).get("photo");
      expect(new Uint8Array(await photo.arrayBuffer())).to.deep.equal(bytes);
    }
  },

  async "the API's refusal reaches the caller, and its failure only the operator"() {
    const reply = ({ url }) => Response.json({ why: `No ${KEY}` }, { status: Number(url.slice(-3)) });
    const document = operationOf("post /{status}", {}, securedBy({ type: "http", scheme: "bearer" }));
    const api = importing(document, { secrets: { key: KEY }, reply });
    const refusal = await rejection(api.call({ status: "401" }));
    expect(refusal.details).to.deep.include({
      code: "EXECUTION_FAILED",
      details: { status: 401, body: { why: "No [redacted]" } },
    });
    const failure = await rejection(api.call({ status: "503" }));
    expect(failure.details).to.deep.equal({
      code: "EXECUTION_FAILED",
      message: "The skill failed. Its provider has the details.",
    });
    expect(api.errors.map(({ message }) => message)).to.deep.equal([
      'The call to POST /{status} got the status 503: {"why":"No [redacted]"}',
    ]);
    expect(api.requests).to.have.length(2);
  },

  async "a reply that never ends is cut off, by its size or by the time"() {
    const endless = (chunk) => () =>
      new Response(new ReadableStream({ pull: (stream) => (chunk ? stream.enqueue(chunk) : new Promise(() => {})) }));
    const document = operationOf("get /feed");
    const large = importing(document, { maxBytes: 5000, reply: endless(new Uint8Array(1000)) });
    expect((await rejection(large.call())).message).to.contain("larger than 5000 bytes");
    const slow = importing(document, { timeoutMs: 20, reply: endless() });
    expect((await rejection(slow.call())).code).to.equal("INVOCATION_TIMEOUT");
  },
};
