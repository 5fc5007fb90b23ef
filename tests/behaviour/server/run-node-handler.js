// Runs `toNodeHandler` on this runtime's `node:http`, alone and in whichever Express is installed.
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import process from "node:process";
import { gzipSync } from "node:zlib";
import { expect } from "chai";
import express from "express";
import { discover, invoke } from "skill-sharing";
import { toNodeHandler } from "skill-sharing/node";
import { createProvider, memoryStore } from "skill-sharing/provider";
import { createRegistry } from "skill-sharing/registry";
import { pause } from "../fixtures.js";
import { ID, INDEX, ORIGIN, RESTRICTED, authenticate, callBody, entry, fetchOf, read, shout } from "./fixtures.js";

const CALL = `/skills/${ID}/invoke`;
const JSON_TYPE = { "content-type": "application/json" };
const FORM_TYPE = { "content-type": "application/x-www-form-urlencoded" };
const ECHO = {
  inputs: [{ name: "data", type: "object", description: "Anything", required: true }],
  run: ({ data }) => data,
};

let servers, logged;
console.error = (error) => logged.push(error);
process.on("unhandledRejection", (error) => logged.push(`Unhandled: ${error}`));

const providerOf = (skill, options) => createProvider({ provider: { name: "A" }, skills: [shout(skill)], ...options });
const echoBody = (data) => JSON.stringify(callBody({ inputs: { data: "DATA" } })).replace('"DATA"', data);
const appWith = (...middleware) => express().use(...middleware);

async function listen(listener) {
  const server = createServer(listener);
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

const post = async (url, body, headers = JSON_TYPE) =>
  read(await fetch(url, { method: "POST", headers, body, duplex: "half" }));

async function until(holds, what) {
  for (const deadline = Date.now() + 10_000; !holds(); await pause(5)) expect(Date.now(), what).to.be.below(deadline);
}

/** A connection for what `fetch` will not send. */
function open(origin, text) {
  const socket = connect(Number(new URL(origin).port), "127.0.0.1");
  const connection = { socket, received: "", isClosed: false };
  socket.on("data", (chunk) => (connection.received += chunk)).on("close", () => (connection.isClosed = true));
  socket.on("error", () => {}).write(text);
  return connection;
}

async function statusOf(origin, line, host = "a.example") {
  const connection = open(origin, `${line} HTTP/1.1\r\nHost: ${host}\r\n\r\n`);
  await until(() => connection.received.includes("\r\n"), line);
  connection.socket.destroy();
  return Number(connection.received.split(" ")[1]);
}

async function callFirst(index) {
  const { skills } = await discover(index);
  return (await invoke(skills[0], { text: "hï" }, { pollIntervalMs: 10 })).output;
}

const PARSERS = {
  none: (_request, _response, next) => next(),
  json: express.json(),
  raw: express.raw({ type: "*/*" }),
  text: express.text({ type: "*/*" }),
  urlencoded: express.urlencoded({ extended: true }),
};

const cases = {
  async "a provider and a registry serve on node:http"() {
    const origin = await listen(toNodeHandler(providerOf({}, { store: memoryStore() })));
    expect(await callFirst(origin)).to.equal("HÏ");
    const head = await fetch(origin + INDEX, { method: "HEAD" });
    const unchanged = await fetch(origin + INDEX, { headers: { "if-none-match": head.headers.get("etag") } });
    const other = await read(await fetch(`${origin}/other`));
    expect([head.status, unchanged.status, other.body.error.code]).to.eql([200, 304, "SKILL_NOT_FOUND"]);
    expect(other.headers["content-length"]).to.equal(String(JSON.stringify(other.body).length));

    const registry = createRegistry({ fetch: fetchOf({ [ORIGIN]: [entry(ORIGIN, "a.one")] }), authorize: () => true });
    const directory = await listen(express().use(express.json()).use("/directory", toNodeHandler(registry)));
    await post(`${directory}/directory/providers`, JSON.stringify({ domain: ORIGIN }));
    expect((await read(await fetch(`${directory}/directory/skills`))).body.skills[0].id).to.equal("a.one");
  },

  async "a call works after each body parser, and is held to maxBytes"() {
    for (const [name, parser] of Object.entries(PARSERS)) {
      const url = (await listen(appWith(parser, toNodeHandler(providerOf(ECHO, { maxBytes: 1000 }))))) + CALL;
      const spaced = echoBody('{ "a":   [1.5, "語\\n", null, 9007199254740991] }');
      for (const body of [spaced, new Blob([spaced]).stream()]) {
        expect((await post(url, body)).body.output, name).to.eql({ a: [1.5, "語\n", null, 2 ** 53 - 1] });
      }
      expect((await post(url, echoBody(`{ "a": "${"x".repeat(1000)}" }`))).status, name).to.equal(413);
      expect((await post(url, "")).status, name).to.equal(400);
    }
  },

  async "a body that a parser has inflated is taken, and measured as it then is"() {
    for (const name of ["json", "raw", "text"]) {
      const url = (await listen(appWith(PARSERS[name], toNodeHandler(providerOf({}, { maxBytes: 1000 }))))) + CALL;
      const send = (text) =>
        post(url, gzipSync(JSON.stringify(callBody({ inputs: { text } }))), {
          ...JSON_TYPE,
          "content-encoding": "gzip",
        });
      expect([(await send("hi")).body.output, (await send("x".repeat(5000))).status], name).to.eql(["HI", 413]);
    }
  },

  async "after express.json any unsafe integer is refused by name, once the caller is known"() {
    const provider = providerOf({ ...ECHO, ...RESTRICTED }, { authenticate });
    const url = (await listen(appWith(PARSERS.json, toNodeHandler(provider)))) + CALL;
    const ann = { ...JSON_TYPE, "x-api-key": "ann" };
    for (const number of ["9007199254740993", "9007199254740992", "-9007199254740993", "1e21", "1e999"]) {
      const { status, headers, body } = await post(url, echoBody(`{ "a/b": [0, ${number}] }`), ann);
      expect([status, headers["access-control-allow-origin"]], number).to.eql([400, "*"]);
      expect(body.error.details[0]).to.include({ code: "number-rounded", path: "/inputs/data/a~1b/1" });
      expect(body.error.message).to.match(/\/inputs\/data\/a~1b\/1 .* as a string/);
    }
    expect((await post(url, echoBody('{ "a": 1e21 }'))).status).to.equal(401);
    expect((await post(url, echoBody(`{ "a": ${"[".repeat(45_000)}${"]".repeat(45_000)} }`), ann)).status).to.equal(
      400,
    );
  },

  async "where the digits are still there, an integer that survives is taken"() {
    for (const name of ["none", "raw", "text"]) {
      const url = (await listen(appWith(PARSERS[name], toNodeHandler(providerOf(ECHO))))) + CALL;
      expect((await post(url, echoBody('{ "a": 1e21 }'))).body.output, name).to.eql({ a: 1e21 });
      expect((await post(url, echoBody('{ "a": 9007199254740993 }'))).status, name).to.equal(400);
    }
  },

  async "a form never becomes a call, and reaches another handler as a form"() {
    let runs = 0;
    const url = (await listen(appWith(PARSERS.urlencoded, toNodeHandler(providerOf({ run: () => ++runs }))))) + CALL;
    const form = `caller[id]=ifay_anonymous&caller[type]=ifay&skill_id=${ID}&inputs[text]=hi`;
    const [plain, fromPage] = [
      await post(url, form, FORM_TYPE),
      await post(url, form, { ...FORM_TYPE, origin: ORIGIN }),
    ];
    const mislabelled = await post(url, JSON.stringify(callBody()), FORM_TYPE);
    expect([plain.status, fromPage.status, mislabelled.status, runs]).to.eql([400, 415, 415, 0]);
    expect(mislabelled.body.error.message).to.include("Content-Type: application/json");

    const fetch = async (request) => Response.json([...(await request.formData())].join(" "));
    const other = await listen(appWith(PARSERS.urlencoded, toNodeHandler({ fetch })));
    expect((await post(other, "a=1&a=%C3%A9&b[c]=2", FORM_TYPE)).body).to.equal("a,1 a,é b[c],2");
  },

  async "a body that other middleware has used up is the operator's mistake, or is refused if it was not JSON"() {
    const errors = [];
    const handler = toNodeHandler(providerOf({}, { onError: (error) => errors.push(error.message) }));
    const leaving = (body) => (request, _response, next) =>
      request.on("end", () => ((request.body = body), next())).resume();
    const text = JSON.stringify(callBody());
    expect((await post((await listen(appWith(leaving(undefined), handler))) + CALL, text)).status).to.equal(500);
    expect(errors.join()).to.include("was read before");
    const parts = { "content-type": "multipart/form-data; boundary=x" };
    expect((await post((await listen(appWith(leaving(callBody()), handler))) + CALL, text, parts)).status).to.equal(
      415,
    );
  },

  async "other paths go to next untouched, while an unknown skill is ours"() {
    let asked = 0;
    const provider = providerOf(RESTRICTED, { authenticate: () => (asked++, null) });
    const app = appWith(toNodeHandler(provider), PARSERS.json, (request, response) =>
      response.json(request.body ?? {}),
    );
    const origin = await listen(app);
    const { status, headers, body } = await post(`${origin}/orders`, "[1]", {
      ...JSON_TYPE,
      authorization: "Bearer x",
    });
    expect([status, body, asked, headers["access-control-allow-origin"]]).to.eql([200, [1], 0, undefined]);
    expect((await fetch(`${origin}/orders`, { method: "OPTIONS" })).status).to.equal(200);
    expect(await statusOf(origin, "GET /orders", "a@b")).to.equal(200);
    expect((await read(await fetch(`${origin}/skills/none`))).body.error.code).to.equal("SKILL_NOT_FOUND");
  },

  async "it mounts under a path, and authenticate sees the URL that the caller used"() {
    const [app, paths] = [express(), new Set()];
    const origin = await listen(app);
    const options = { baseUrl: `${origin}/api`, authenticate: ({ url }) => void paths.add(url.slice(origin.length)) };
    const handler = toNodeHandler(providerOf({}, options));
    app
      .use("/api", handler)
      .use("/.well-known", handler)
      .get("/api/health", (_, response) => response.send("ok"));
    expect([await callFirst(origin), await (await fetch(`${origin}/api/health`)).text()]).to.eql(["HÏ", "ok"]);
    expect([...paths]).to.eql([INDEX, `/api/skills/${ID}`, `/api${CALL}`]);
  },

  async "a path that Express and URL read differently does not slip past a guard"() {
    const guard = (_request, response) => response.sendStatus(403);
    const origin = await listen(express().use(CALL, guard).use(toNodeHandler(providerOf())));
    expect(await statusOf(origin, `GET ${CALL}`)).to.equal(403);
    for (const path of [`/skills/${ID}\\invoke`, `/open/..${CALL}`, `/open/%2e%2E${CALL}`, `//a.example${CALL}`]) {
      expect(await statusOf(origin, `GET ${path}`), path).to.be.oneOf([403, 404]);
    }
  },

  async "a bad Host, target or method is refused, and the server goes on"() {
    const origin = await listen(toNodeHandler(providerOf()));
    for (const host of ["a b", "a.example/skills/x?", "ann@a.example", "[", "a.example:99999", "a.example#", ""]) {
      expect(await statusOf(origin, `GET ${INDEX}`, host), host).to.equal(400);
    }
    for (const line of ["OPTIONS *", "GET /skills/%ff", "GET /a/../skills/x", "GET http://[/skills/x"]) {
      expect(await statusOf(origin, line), line).to.equal(400);
    }
    expect(await statusOf(origin, `TRACE ${INDEX}`)).to.equal(501);
    expect(await statusOf(origin, `GET http://b.example${INDEX}`)).to.equal(200);
    expect(await statusOf(origin, `GET ${INDEX}`, "[::1]:80")).to.equal(200);
  },

  async "an endless body gets its 413, and then loses its connection"() {
    const origin = await listen(toNodeHandler(providerOf({}, { maxBytes: 1000 })));
    const chunk = `10000\r\n${" ".repeat(65_536)}\r\n`;
    const connections = ["Transfer-Encoding: chunked", "Content-Length: 100000000"].map((header) =>
      open(origin, `POST ${CALL} HTTP/1.1\r\nHost: a.example\r\n${header}\r\n\r\n`),
    );
    const pouring = setInterval(() => connections.forEach(({ socket }) => socket.write(chunk)), 20);
    await until(() => connections.every(({ isClosed }) => isClosed), "the close").finally(() => clearInterval(pouring));
    for (const { received } of connections) expect(received).to.match(/^HTTP\/1.1 413[^]*larger than/);
  },

  async "a connection is used again after a body that was refused half way"() {
    const origin = await listen(toNodeHandler(providerOf({}, { maxBytes: 1000 })));
    const chunk = `10000\r\n${" ".repeat(65_536)}\r\n`;
    const connection = open(origin, `POST ${CALL} HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n${chunk}`);
    await until(() => connection.received.includes("larger than"), "the 413");
    connection.socket.write(`${chunk.repeat(20)}0\r\n\r\nGET ${INDEX} HTTP/1.1\r\nHost: a\r\n\r\n`);
    await until(() => connection.received.includes("HTTP/1.1 200"), "the second reply");
    connection.socket.destroy();
  },

  async "the signal aborts when the caller leaves, and only then"() {
    for (const name of ["none", "json"]) {
      const signals = [];
      async function fetch(request) {
        await request.text();
        const { signal } = new Request(request.url, { signal: request.signal });
        signals.push(request.signal);
        await (request.url.endsWith("/slow") ? once(signal, "abort") : pause(30));
        signal.throwIfAborted();
        return Response.json("done");
      }
      const origin = await listen(appWith(PARSERS[name], toNodeHandler({ fetch })));
      expect((await post(origin, "{}", { ...JSON_TYPE, connection: "close" })).body).to.equal("done");
      const head = "POST /slow HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\nContent-Length: 2\r\n\r\n";
      const { socket } = open(origin, `${head}{}`);
      await until(() => signals.length === 2, "the second request");
      await pause(30);
      expect(signals[1].aborted, name).to.equal(false);
      socket.destroy();
      await until(() => signals[1].aborted, "the abort");
      expect(signals[0].aborted, name).to.equal(false);
    }
  },

  async "a caller that leaves before the handler, or in mid-body, is noticed"() {
    let [request, failure] = [];
    const fetch = async (given) => (
      (request = given),
      await given.text().catch((error) => (failure = error)),
      new Response()
    );
    const late = (_request, response, next) => (response.on("close", () => next()), early.socket.destroy());
    const early = open(await listen(appWith(late, toNodeHandler({ fetch }))), "GET / HTTP/1.1\r\nHost: a\r\n\r\n");
    await until(() => request?.signal.aborted, "the abort");

    const { socket } = open(
      await listen(toNodeHandler({ fetch })),
      "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n{",
    );
    await until(() => request.method === "POST", "the request");
    socket.destroy();
    await until(() => failure && request.signal.aborted, "the failed read");
  },

  async "a response streams, keeps the headers of earlier middleware, and is cancelled when the caller leaves"() {
    let [source, isCancelled] = [];
    const headers = [
      ["content-type", "text/event-stream"],
      ["set-cookie", "b=2"],
      ["set-cookie", "c=3"],
      ["vary", "Origin"],
    ];
    const stream = () => new ReadableStream({ start: (given) => (source = given), cancel: () => (isCancelled = true) });
    const earlier = (_request, response, next) => (response.set({ "set-cookie": "a=1", vary: "Cookie" }), next());
    const origin = await listen(appWith(earlier, toNodeHandler({ fetch: () => new Response(stream(), { headers }) })));
    const connection = open(origin, "GET / HTTP/1.1\r\nHost: a\r\n\r\n");
    await until(() => connection.received.includes("\r\n\r\n"), "the head");
    expect(connection.received.match(/set-cookie: .*/gi).map((line) => line.slice(12))).to.eql(["a=1", "b=2", "c=3"]);
    expect(connection.received).to.match(/vary: Cookie[^]*Origin/i);
    source.enqueue(new TextEncoder().encode("data: 1\n\n"));
    await until(() => connection.received.includes("data: 1"), "the event");
    connection.socket.destroy();
    await until(() => isCancelled, "the cancelling");
  },

  async "a large response is read no faster than the caller takes it"() {
    let chunks = 0;
    const pull = (source) => (chunks++ < 1000 ? source.enqueue(new Uint8Array(65_536)) : source.close());
    const origin = await listen(toNodeHandler({ fetch: () => new Response(new ReadableStream({ pull })) }));
    const socket = connect(Number(new URL(origin).port), "127.0.0.1").pause();
    socket.write("GET / HTTP/1.1\r\nHost: a\r\n\r\n");
    await until(() => chunks > 1, "the start");
    await pause(200);
    expect(chunks).to.be.below(500);
    socket.resume();
    await until(() => chunks > 1000, "the end");
    socket.destroy();
  },

  async "a handler's failure goes to next, or else is logged and answered with a 500"() {
    const error = new Error("hunter2");
    const failing = toNodeHandler({ fetch: () => Promise.reject(error) });
    const app = appWith(failing, (thrown, _request, response, _next) => response.status(502).json(thrown === error));
    expect(await read(await fetch(await listen(app)))).to.include({ status: 502, body: true });
    const { status, body } = await read(await fetch(await listen(failing)));
    expect([status, body.error.message, logged.splice(0)]).to.eql([500, "The server failed.", [error]]);
    expect((await fetch(await listen(toNodeHandler({ fetch() {} })))).status).to.equal(500);
    expect(String(logged.splice(0))).to.include("must return a Response");
  },

  async "a failure in the background or in mid-response is logged, and the caller gets no short body as whole"() {
    const error = new Error("Late");
    const start = (source) => (source.enqueue(new Uint8Array(1)), setTimeout(() => source.error(error), 20));
    const handler = (_request, _env, { waitUntil }) => (
      waitUntil(Promise.reject(error)),
      new Response(new ReadableStream({ start }))
    );
    const origin = await listen(appWith(toNodeHandler({ fetch: handler })));
    const outcome = await fetch(origin)
      .then((response) => response.text())
      .catch(() => "broken");
    expect([outcome, logged.splice(0)]).to.eql(["broken", [error, error]]);
  },

  async "options that are a function get process.env, or the env that is given, once"() {
    const seen = [];
    const options = (env) => (seen.push(env), { provider: { name: "A" }, skills: [shout()], store: memoryStore() });
    const env = { KEY: "1" };
    for (const given of [undefined, { env }]) {
      expect(await callFirst(await listen(appWith(toNodeHandler(createProvider(options), given))))).to.equal("HÏ");
    }
    expect([seen.length, seen[0] === process.env, seen[1] === env]).to.eql([2, true, true]);
  },

  async "a misused argument is a TypeError that says what to pass"() {
    expect(() => toNodeHandler(providerOf().fetch)).to.throw(TypeError, "toNodeHandler(provider)");
    expect(() => toNodeHandler(providerOf(), { KEY: "1" })).to.throw(TypeError, "It takes env");
  },
};

const results = [];
for (const [name, run] of Object.entries(cases)) {
  [servers, logged] = [[], []];
  const checked = run()
    .then(() => pause(5))
    .then(() => void expect(logged).to.eql([]));
  results.push([name, (await checked.catch((error) => `${error}\n${error.stack}`)) ?? null]);
  for (const server of servers) server.close().closeAllConnections();
}
process.stdout.write(JSON.stringify(results), () => process.exit(0));
