const client = require("skill-sharing");
require("skill-sharing/engine");

require("./entries.cjs").defineTests({
  client,
  provider: require("skill-sharing/provider"),
  light: require("skill-sharing/provider-light"),
  registry: require("skill-sharing/registry"),
  tools: require("skill-sharing/tools"),
  node: require("skill-sharing/node"),
  openapi: require("skill-sharing/openapi"),
  mcp: require("skill-sharing/mcp"),
});

test("a test can replace the global fetch", async () => {
  const original = globalThis.fetch;
  globalThis.fetch = jest.fn(() => Promise.reject(new TypeError("Unplugged")));
  try {
    await expect(client.discover(process.env.PROVIDER, { retry: { max_attempts: 1 } })).rejects.toThrow("Unplugged");
  } finally {
    globalThis.fetch = original;
  }
});

test("a test can mock the package, or one of its functions", () => {
  expect(jest.isMockFunction(jest.createMockFromModule("skill-sharing").invoke)).toBe(true);
  jest.spyOn(client, "isCompatible").mockReturnValue(true);
  expect(require("skill-sharing").isCompatible("9.0.0")).toBe(true);
});
