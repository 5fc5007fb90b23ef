// The provider that the app of `tests/installs` calls, and what that app must then say.
import { createProvider, memoryStore } from "skill-sharing/provider";
import { listen } from "../../scripts/listen.js";

export const EXPECTED = "true false HELLO invalid-inputs unsent";

export function startShouting() {
  const text = { name: "text", type: "string", description: "", required: true, schema: { pattern: "^[a-z]+$" } };
  const about = { id: "example.a.shout", name: "Shout", version: "1.0.0", capability_type: "api", description: "" };
  const skills = [{ ...about, inputs: [text], run: (inputs) => inputs.text.toUpperCase() }];
  return listen(createProvider({ provider: { name: "A" }, store: memoryStore(), skills }).fetch);
}
