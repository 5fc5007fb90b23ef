// A call as code to copy. Secrets stay out of it, as variables.
import { type SkillDescriptor, submit } from "skill-sharing";
import { curl, headerOption, quoted } from "../shell.js";
import { credentialsFor } from "./auth.js";
import { withPolling } from "./curl-polling.js";

/** A placeholder is random, so that no document can contain one. */
const placeholder = (name: string) => `${name}-${crypto.getRandomValues(new Uint32Array(3)).join("")}`;
const KEY = placeholder("key");
const TOKEN = placeholder("token");
const VARIABLES = { [KEY]: "API_KEY", [TOKEN]: "TOKEN" };

/** JSON in which nothing can drive a terminal or reorder the code around it. */
function visible(json: string): string {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return json.replace(/[\x7f-\x9f\u061c\u200b-\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g, escaped);
}

function literal(value: unknown): string {
  const json = JSON.stringify(value, null, 2);
  // In an object literal, this name would set the prototype.
  return visible(json.includes('"__proto__"') ? `JSON.parse(${JSON.stringify(JSON.stringify(value))})` : json);
}

/** `url` is the descriptor's, where it has one. */
export function asJavaScript(skill: SkillDescriptor, url: string | undefined, inputs: object, header: string): string {
  const credentials = credentialsFor(skill, { key: KEY, token: TOKEN, header });
  const options = credentials && `, ${literal({ credentials })}`;
  const code = [
    'import { invoke } from "skill-sharing";\n',
    `const skill = ${literal(url ?? skill)};`,
    `const { output } = await invoke(skill, ${literal(inputs)}${options ?? ""});`,
    "console.log(output);",
  ];
  return code.join("\n").replace(`"${KEY}"`, "process.env.API_KEY").replace(`"${TOKEN}"`, "process.env.TOKEN");
}

/** Captures the library's request without sending it. Rejects if the library would refuse to make the call. */
export async function asCurl(skill: SkillDescriptor, inputs: object, header: string): Promise<string> {
  const request = await new Promise<Request>((resolve, reject) => {
    const controller = new AbortController();
    const fetch = (unsent: Request) => {
      resolve(new Request(unsent, { signal: null }));
      controller.abort();
      return Response.error();
    };
    const credentials = credentialsFor(skill, { key: KEY, token: TOKEN, header });
    // With no proof there are no keys to fetch, and the request is the same.
    const { proof: _proof, ...unproved } = skill;
    const lenient = { allowHttp: true, schemas: false, confirmUnverified: () => true };
    submit(unproved, inputs, { credentials, fetch, signal: controller.signal, ...lenient }).catch(reject);
  });
  const options = [...request.headers].map(([name, value]) => headerOption(name, value, VARIABLES));
  const credentialOptions = options.filter((option) => /"\$(API_KEY|TOKEN)"$/.test(option));
  if (request.method !== "GET") {
    options.unshift(`-X ${request.method}`);
    options.push(`--data-raw ${quoted(visible(await request.text()))}`);
  }
  return withPolling(curl(quoted(request.url), ...options), skill, credentialOptions);
}
