// The forms of a skill and of a provider, and what a caller sees of each.
import { connect } from "skill-sharing";
import {
  type InferSkills,
  type RunContext,
  type Skill,
  type SkillProvider,
  createProvider,
  defineSkill,
} from "skill-sharing/provider";
import * as z from "zod";
import { type Same, holds } from "./same.js";

interface Customer {
  id: string;
  team: string;
}
interface Row {
  at: Date;
  tags: { at: Date }[];
  save(): void;
}
declare const row: Row;

const description = "Does a thing";
const name = { name: "Example" };
const pdf = { content_type: "application/pdf" } as const;
const members = { name: "Plain", version: "1.0.0", capability_type: "api", description } as const;
const annotated: Skill = { ...members, id: "annotated", inputs: [], run() {} };

export const ping = defineSkill({ id: "ping", description, run: () => ({ up: Date.now() > 0 }) });
export const team = defineSkill({
  id: "team",
  description,
  auth: { type: "api_key" },
  run: (_, { principal }: RunContext<Customer>) => principal?.team,
});
const skills = [
  ping,
  team,
  defineSkill({ id: "row", description, run: async () => row }),
  defineSkill({ id: "pdf", description, output: pdf, run: () => new Blob([]) }),
  defineSkill({ id: "csv", description, output: { content_type: "text/csv" }, run: async () => new Response("a") }),
  defineSkill({ id: "svg", description, output: { content_type: "image/svg+xml" }, run: () => String(1) }),
  defineSkill({ id: "json", description, output: { content_type: "application/ld+json" }, run: () => [1].map(Number) }),
  defineSkill({ id: "review", description, output: z.boolean(), deferred: true, run: () => "queued" }),
  defineSkill({ id: "later", description, deferred: true, run: () => "queued" }),
  defineSkill({ id: "quiet", description, output: z.void(), async run() {} }),
];

defineSkill({
  id: "pair",
  description,
  output: z.tuple([z.literal(1), z.array(z.enum(["a"]))]),
  run: () => [1, ["a"]],
});
defineSkill({ id: "word", description, output: z.enum(["yes", "no"]), run: async () => (row ? "yes" : "no") });
defineSkill({ id: "word", description, output: z.literal(true), run: () => true });
// @ts-expect-error -- a number is no file
defineSkill({ id: "pdf", description, output: pdf, run: () => 1 });
// @ts-expect-error -- only a deferred `run` may return something else
defineSkill({ id: "review", description, output: z.boolean(), run: () => "queued" });
// @ts-expect-error -- the member is misspelt
defineSkill({ id: "a", description, acess: "private", run() {} });
// @ts-expect-error -- without an annotation, a principal has only the usual members
defineSkill({ id: "a", description, run: (_, { principal }) => principal?.team });

export const provider = createProvider((env: { TEAM: string }) => ({
  provider: name,
  authenticate: async (request) => ({ id: request.url, team: env.TEAM }),
  onEvent: ({ principal }) => principal?.team,
  skills: [
    ...skills,
    {
      ...members,
      id: "plain",
      inputs: [{ name: "text", type: "string", description, required: true }],
      run: ({ text }, { principal }) => text + principal?.team,
    },
  ],
}));
provider satisfies SkillProvider<{ TEAM: string }>;

type Skills = InferSkills<typeof provider>;
type Outputs = { [Id in keyof Skills]: Skills[Id]["output"] };
holds<Same<keyof Skills, (typeof skills)[number]["id"] | "plain">>();
holds<Same<Outputs["ping"], { up: boolean }>>();
holds<Same<Outputs["team"], string | undefined>>();
holds<Same<Outputs["row"], { at: string; tags: { at: string }[] }>>();
holds<Same<keyof Outputs["row"], "at" | "tags">>();
holds<Same<Outputs["pdf"], Uint8Array>>();
holds<Same<Outputs["csv"], string>>();
holds<Same<Outputs["svg"], string>>();
holds<Same<Outputs["json"], number[]>>();
holds<Same<Outputs["review"], boolean>>();
holds<Same<Outputs["later"], unknown>>();
holds<Same<Outputs["plain"], unknown>>();
holds<Same<InferSkills<typeof skills>["ping"], Skills["ping"]>>();

const service = await connect<Skills>("example.com");
await service.invoke("ping");
await service.invoke("plain", { text: "hi" });
// @ts-expect-error -- it takes no inputs
await service.invoke("ping", { text: "hi" });

const textInput = { name: "text", type: "string", description: "", required: true } as const;
const listed = defineSkill({ id: "listed", description: "", inputs: [textInput], run: () => 1 });
await (await connect<InferSkills<[typeof listed]>>("example.com")).invoke("listed", { text: "hi" });

// A skill whose id is not known does not let every id through.
const mixed = createProvider({ provider: name, skills: [annotated, ping] });
holds<Same<keyof InferSkills<typeof mixed>, "ping">>();

// Plain skills that a callback makes still get their types from the provider.
createProvider(() => ({
  provider: name,
  skills: ["a"].map((id) => ({ ...members, id, access: "public", inputs: [], run: ({ text }) => text })),
}));

createProvider({
  provider: name,
  skills: [
    {
      ...members,
      id: "a",
      inputs: [],
      run() {
        return this.id;
      },
    },
  ],
});

// With type arguments TypeScript infers no others, so any id may be called.
const explicit = createProvider<{ TEAM: string }, Customer>(() => ({ provider: name, skills }));
holds<Same<keyof InferSkills<typeof explicit>, string>>();

// @ts-expect-error -- a plain skill's member is misspelt
createProvider({ provider: name, skills: [{ ...members, id: "a", inputs: [], acess: "private", run() {} }] });
// @ts-expect-error -- the principal lacks the team that the skill needs
createProvider({ provider: name, authenticate: () => ({ id: "ann" }), skills: [team] });
