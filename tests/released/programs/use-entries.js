// Publishes a signed skill, lists it in a registry and calls it as a tool, however the entries were loaded.

const functionsOf = (entry) => Object.keys(entry).filter((name) => typeof entry[name] === "function");

export async function useEntries(entries, store) {
  const { main, provider, registry, tools } = entries;
  const schema = { anyOf: [{ pattern: "^[a-z]+$" }] };
  const { fetch: fetchFromProvider } = provider.createProvider({
    provider: { name: "A", url: "https://a.example" },
    signing: await provider.generateSigningKey("org_a#key-1"),
    store,
    skills: [
      {
        id: "example.a.shout-v1",
        name: "Shout",
        version: "1.0.0",
        capability_type: "api",
        description: "Upper-cases a word",
        inputs: [{ name: "text", type: "string", description: "The word", required: true, schema }],
        run: ({ text }) => text.toUpperCase(),
      },
    ],
  });
  const directory = registry.createRegistry({ fetch: (request) => fetchFromProvider(request) });
  await directory.add("a.example");

  const fetch = (request) =>
    (request.url.startsWith("https://r.example/") ? directory.fetch : fetchFromProvider)(request);
  const [tool] = await tools.toTools(await main.discover({ registry: "https://r.example" }, { fetch }), { fetch });
  const refusal = await tool.execute({ text: "NOT A WORD" }).catch((error) => error);
  return {
    functions: Object.fromEntries(Object.entries(entries).map(([name, entry]) => [name, functionsOf(entry)])),
    output: await tool.execute({ text: "hi" }),
    refusal: refusal.reason,
    hasOneErrorClass: Object.values(entries).every(({ SkillError }) => refusal instanceof SkillError),
  };
}
