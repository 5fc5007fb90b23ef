// The page on `fromMcp`.
import assert from "node:assert/strict";
import path from "node:path";
import { root } from "../../../scripts/commands.js";
import { API_KEY, through } from "../world.js";

export default function ({ api, consumer }) {
  consumer.link("@modelcontextprotocol/client");
  return {
    "docs/mcp.md": [
      {
        given: () => ({
          serverFile: path.join(root, "node_modules/@modelcontextprotocol/server-everything/dist/index.js"),
          findCustomer: (key) => (key === API_KEY ? { id: "ann" } : null),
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
