import { expect } from "chai";
import { discover, getDescriptor } from "skill-sharing";
import {
  WELL_KNOWN,
  descriptorAt,
  fails,
  fakeFetch,
  indexAt,
  isBrowser,
  lines,
  redirect,
  rejection,
} from "./fixtures.js";

const index = { json: indexAt("$ORIGIN") };

export default {
  async "a domain, an origin and the well-known URL each make one GET to the same place"() {
    const url = "https://a.example/.well-known/skill-sharing";
    for (const target of ["a.example", " A.EXAMPLE/ ", "https://a.example/", url, new URL("https://a.example")]) {
      const fetch = fakeFetch(() => Response.json(indexAt("https://a.example")));
      const { provider, skills } = indexAt("https://a.example");
      expect(await discover(target, { fetch })).to.eql({
        source: "index",
        url,
        provider,
        skills,
        rejected: [],
        warnings: [],
        trust: { status: "unsigned" },
      });
      expect(fetch.requests.map((request) => [request.method, request.url, ...request.headers])).to.eql([
        ["GET", url, ["accept", "application/json"]],
      ]);
    }
  },

  async "a path is kept, also a registry's"() {
    const fetch = fakeFetch(() => Response.json(indexAt("https://a.example")));
    await discover("https://a.example/tenants/x", { fetch });
    await discover({ registry: "https://r.example/v1" }, { fetch, type: "task" });
    const urls = fetch.requests.map((request) => request.url);
    expect(urls).to.eql(["https://a.example/tenants/x", "https://r.example/v1/skills?type=task"]);
  },

  async "a registry's pages are followed"({ serve }) {
    const [first, second] = index.json.skills;
    const server = await serve({
      "GET /skills": [{ json: [first], headers: { link: '<?page=2>; rel="next"' } }, { json: [second] }],
    });
    const { skills } = await discover({ registry: server.origin });
    expect(skills.map((skill) => skill.name)).to.eql(["Summarize", "Proofread"]);
  },

  async "an HTML page is named as one, whatever its label"({ serve }) {
    for (const type of ["text/html", "application/json"]) {
      const server = await serve({ [WELL_KNOWN]: { body: "<!doctype html><p>Hi", headers: { "content-type": type } } });
      const error = await fails(discover(server.origin), "VALIDATION_ERROR", "html-page");
      expect(error.url).to.equal(`${server.origin}/.well-known/skill-sharing`);
      expect(error.message).to.include(error.url);
    }
  },

  async "an index under another content type is accepted with a warning"({ serve }) {
    const server = await serve({ [WELL_KNOWN]: { ...index, headers: { "content-type": "application/octet-stream" } } });
    const { skills, warnings } = await discover(server.origin);
    expect([skills.length, warnings.map((warning) => warning.code)]).to.eql([2, ["content-type"]]);
  },

  async "a fetched descriptor may start with a BOM"({ serve }) {
    const body = `\ufeff${JSON.stringify(descriptorAt("$ORIGIN"))}`;
    const broken = '\ufeff{ "endpoint": 7 }';
    const server = await serve({ "GET /good": { body }, "GET /bad": { body: broken } });
    expect(await getDescriptor(new URL("/good", server.origin))).to.eql(descriptorAt(server.origin));
    const { details } = await fails(getDescriptor(`${server.origin}/bad`), "VALIDATION_ERROR", "invalid-document");
    expect(details.at(-1).location.offset).to.equal(broken.indexOf("7"));
  },

  async "a function picks the descriptors to fetch, and its exception is the call's"({ serve }) {
    const server = await serve({ [WELL_KNOWN]: index, "GET /summarize.json": { json: descriptorAt("$ORIGIN") } });
    const { skills } = await discover(server.origin, { descriptors: (entry) => entry.access === "public" });
    expect(skills.map((skill) => skill.descriptor)).to.eql([descriptorAt(server.origin), undefined]);
    expect(await lines(server)).to.eql([WELL_KNOWN, "GET /summarize.json"]);
    expect(await rejection(discover(server.origin, { descriptors: () => expect.fail("mine") }))).to.include({
      message: "mine",
    });
  },

  async "anonymous discovery needs no CORS preflight, even through a redirect"({ serve }) {
    const routes = { [WELL_KNOWN]: index, "GET /summarize.json": { json: descriptorAt("$ORIGIN") } };
    const server = await serve(routes, "no-preflight");
    const old = await serve(
      { [WELL_KNOWN]: redirect(301, `${server.origin}/.well-known/skill-sharing`) },
      "no-preflight",
    );
    const { skills } = await discover(old.origin, { type: "api", descriptors: true });
    expect(skills.map((skill) => skill.descriptor.name)).to.eql(["Summarize"]);
  },

  async "a host with no CORS headers fails only in a browser, and the error says why"({ serve, runtime }) {
    const server = await serve({ [WELL_KNOWN]: index }, "none");
    if (!isBrowser(runtime)) return expect((await discover(server.origin)).skills).to.have.length(2);
    expect((await fails(discover(server.origin), "ENDPOINT_UNREACHABLE", "network")).message).to.include("CORS");
  },
};
