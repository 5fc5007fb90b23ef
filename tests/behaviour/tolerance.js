// What a consumer overlooks in a document, and an author is still told of.
import { expect } from "chai";
import { discover, getDescriptor, invoke, serializeDescriptor, validateDescriptor, validateIndex } from "skill-sharing";
import { INPUTS, completed, descriptorAt, fails, indexAt } from "./fixtures.js";
import { replying } from "./replying.js";

const ORIGIN = "https://a.example";
const URL_OF_SKILL = `${ORIGIN}/skill.json`;
const SKILL = descriptorAt(ORIGIN);

const pathsOf = (diagnostics) => diagnostics.map(({ path }) => path);
const fetched = (reply) => getDescriptor(URL_OF_SKILL, { fetch: replying(reply) });

export default {
  async "a fault that no call depends on is a warning to a consumer, and an error to an author"() {
    for (const [path, changes] of [
      ["/documentation_url", { documentation_url: null }],
      ["/documentation_url", { documentation_url: "/docs" }],
      ["/updated_at", { updated_at: "2025-03-20 14:30:00" }],
      ["/tags", { tags: "text, ai" }],
      ["/tags/0", { tags: [1] }],
      ["/version", { version: "v2" }],
      ["/version", { version: undefined }],
      ["/provider/url", { provider: { name: "A", url: "a.example" } }],
      ["/endpoint/retry", { endpoint: { retry: null } }],
      ["/auth/oauth2", { auth: { type: "none", oauth2: null } }],
      ["/output/schema", { output: { content_type: "application/json", schema: null } }],
    ]) {
      const json = descriptorAt(ORIGIN, changes);
      const { output, warnings } = await invoke(URL_OF_SKILL, INPUTS, { fetch: replying({ json }, completed("Hi")) });
      expect([output, pathsOf(warnings)]).to.eql(["Hi", [path]]);
      expect(pathsOf(validateDescriptor(json).errors)).to.eql([path]);
      expect(() => serializeDescriptor(json)).to.throw("not valid");
    }
  },

  async "a fault that a call does depend on is still an error"() {
    for (const changes of [
      { id: null },
      { protocol: { version: 1 } },
      { endpoint: { url: null } },
      { endpoint: { status_url: "soon" } },
      { auth: { type: "oauth2", oauth2: null } },
      { protocol: { version: "1.0" }, tags: null },
    ]) {
      await fails(fetched({ json: descriptorAt(ORIGIN, changes) }), "VALIDATION_ERROR", "invalid-document");
    }
  },

  async "callers get a descriptor whose members have their declared types, and whose links are URLs"() {
    const faults = { documentation_url: "javascript:alert(1)", tags: "text", created_at: null, version: 2 };
    const kept = { updated_at: "20 March", extra: null };
    const json = descriptorAt(ORIGIN, { ...faults, ...kept, provider: { name: "A", url: 5 } });
    const { tags: _tags, created_at: _created, ...rest } = SKILL;
    const expected = { ...rest, ...kept, version: "", provider: { name: "A" } };
    expect(await fetched({ json })).to.eql(expected);
    const { skills, provider } = await discover(URL_OF_SKILL, { fetch: replying({ json }) });
    expect([skills[0].descriptor, skills[0].version, provider]).to.eql([expected, "", { name: "A" }]);
  },

  async "a null does not uncover an earlier member of the same name, which nothing has checked"() {
    const text = JSON.stringify(descriptorAt(ORIGIN, { endpoint: { status_url: null } }));
    const body = text.replace('"status_url"', '"status_url":"http://localhost/admin","status_url"');
    expect((await fetched({ body })).endpoint).to.not.have.property("status_url");
  },

  async "an index is read in the same way"() {
    const index = indexAt(ORIGIN);
    const json = { ...index, provider: { name: "A", url: null }, skills: [{ ...index.skills[0], version: "1" }] };
    const { skills, provider, warnings } = await discover(ORIGIN, { fetch: replying({ json }) });
    expect([skills[0].version, provider]).to.eql(["1", { name: "A" }]);
    expect(pathsOf(warnings)).to.eql(["/provider/url", "/skills/0/version"]);
    expect(pathsOf(validateIndex(json).errors)).to.eql(pathsOf(warnings));
  },

  "the hint for a null knows whether the member is required"() {
    const [required, optional] = validateDescriptor({ ...SKILL, name: null, tags: null }).errors;
    expect(required.hint).to.equal("Use a string.");
    expect(optional.hint).to.contain("It is optional");
  },

  "an index whose list is misspelt is known for an index, and gets one error"() {
    for (const name of ["Skills", "skill", "SKILLS"]) {
      const { skills, ...rest } = indexAt(ORIGIN);
      const index = { ...rest, [name]: skills };
      expect(validateDescriptor(index).errors.map(({ actual }) => actual)).to.eql(["index"]);
      expect(validateIndex(index).errors.map(({ hint }) => hint)).to.eql([`Rename "${name}" to "skills".`]);
    }
  },
};
