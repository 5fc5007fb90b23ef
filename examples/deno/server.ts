// A provider whose executions are in Deno KV.
// deno serve --unstable-kv --host 127.0.0.1 examples/deno/server.ts
// On Deno Deploy, make any slow skill deferred: an instance may be stopped once it has answered 202.
import { createProvider, denoKvStore } from "skill-sharing/provider";

export default createProvider({
  provider: { name: "Example Deno server" },
  store: denoKvStore(await Deno.openKv()),
  skills: [
    {
      id: "com.example.repeat-v1",
      name: "Repeat",
      version: "1.0.0",
      capability_type: "api",
      description: "Repeats a text",
      inputs: [
        { name: "text", type: "string", description: "What to repeat", required: true, schema: { maxLength: 1000 } },
        {
          name: "times",
          type: "integer",
          description: "How often",
          required: false,
          default: 2,
          schema: { minimum: 0, maximum: 1000 },
        },
      ],
      run: ({ text, times }) => text.repeat(times),
    },
  ],
});
