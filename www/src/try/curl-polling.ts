// A shell script that makes a call with curl, and polls until it has the output. It needs only grep and sed.
import type { SkillDescriptor } from "skill-sharing";
import { curl, quoted } from "../shell.js";

const PLACEHOLDER = "{execution_id}";

/** Prints the value of the first member of that name in the reply, be it a string or a number. */
const MEMBER_FUNCTION = `member() {
  printf %s "$reply" | grep -oE "\\"$1\\" *: *(\\"[^\\"]*\\"|[0-9]+)" | sed -n '1{s/^[^:]*: *//;s/"//g;s|\\\\/|/|g;p;}'
}`;
/** The id is a stranger's text, so whatever has a meaning in a URL is escaped. */
const READ_ID = "id=$(member execution_id | sed 's/%/%25/g;s|/|%2F|g;s/?/%3F/g;s/#/%23/g;s/&/%26/g;s/ /%20/g')";

/** The URL as a word of the shell. With no placeholder, the id is added as a segment, as the library does. */
function urlWord(template: string): string {
  const placed = template.includes(PLACEHOLDER) ? template : template.replace(/\/?(?=[?#]|$)/, `/${PLACEHOLDER}`);
  return placed
    .split(PLACEHOLDER)
    .map((part) => part && quoted(part))
    .join('"$id"');
}

/** `call` is the command that starts the work. `credentialOptions` go only to the endpoint's own origin. */
export function withPolling(call: string, { endpoint }: SkillDescriptor, credentialOptions: string[]): string {
  const { url, status_url, result_url } = endpoint;
  const polledUrl = status_url ?? result_url;
  if (!polledUrl) return call;
  const get = (template: string) => {
    const isSameOrigin = new URL(template).origin === new URL(url).origin;
    return curl(urlWord(template), ...(isSameOrigin ? credentialOptions : []));
  };
  const lines = [
    MEMBER_FUNCTION,
    `reply=$(${call})`,
    READ_ID,
    'while [ "$(member status)" = accepted ] || [ "$(member status)" = running ]; do',
    `  sleep 1; reply=$(${get(polledUrl)})`,
    "done",
  ];
  const print = `printf '%s\\n' "$reply"`;
  if (!result_url) return [...lines, print].join("\n");
  const lacksOutput = `[ "$(member status)" = completed ] && ! printf %s "$reply" | grep -q '"output" *:'`;
  return [...lines, `if ${lacksOutput}; then`, `  ${get(result_url)}`, `else ${print}; fi`].join("\n");
}
