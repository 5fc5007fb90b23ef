// The page on `createMcpHandler` and `fromMcp`.
import assert from "node:assert/strict";
import path from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { root } from "../../../scripts/commands.js";
import { API_KEY, through } from "../world.js";

const findCustomer = (key) => (key === API_KEY ? { id: "ann" } : null);

export default function ({ api, consumer }) {
  consumer.link("@modelcontextprotocol/client");
  return {
    "docs/mcp.md": [
      {
        given: () => ({ findCustomer }),
        async holds({ exported }) {
          const host = new Client({ name: "host", version: "1.0.0" });
          const fetch = (url, init) => exported.fetch(new Request(url, init));
          const options = { fetch, requestInit: { headers: { "X-API-Key": API_KEY } } };
          await host.connect(new StreamableHTTPClientTransport(new URL("https://example.com/mcp"), options));
          const { content } = await host.callTool({ name: "com_example_shout-v1", arguments: { text: "hi" } });
          await host.close();
          assert.equal(content[0].text, "HI");
          assert.equal((await api.discover("example.com", through(exported))).skills.length, 1);
        },
      },
      {
        given: () => ({
          serverFile: path.join(root, "node_modules/@modelcontextprotocol/server-everything/dist/index.js"),
          findCustomer,
        }),
        async holds({ exported, client }) {
          try {
            const options = { ...through(exported), credentials: { apiKey: API_KEY } };
            const { skills, invoke } = await api.connect("example.com", options);
            assert.equal(skills.length, 2);
            assert.equal((await invoke("com.example.echo", { message: "hi" })).output, "Echo: hi");
          } finally {
            await client.close();
          }
        },
      },
    ],
  };
}
