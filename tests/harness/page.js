// Bundles a script with esbuild, and serves it in a page under a Content Security Policy.
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { listen } from "./servers.js";

const STRICT = "'self' 'wasm-unsafe-eval'";

/** The page's query may give `scripts`, a policy to use for them. `flags` go to esbuild, which has no other settings. */
export async function servePage(consumer, entry, ...flags) {
  const folder = consumer.file(`page-${path.parse(entry).name}`);
  await consumer.run("esbuild", `page=${entry}`, "--bundle", "--format=esm", `--outdir=${folder}`, ...flags);
  const scripts = new Map(readdirSync(folder).map((name) => [`/${name}`, readFileSync(path.join(folder, name))]));
  const served = [];
  const site = await listen((request, response) => {
    const url = new URL(request.url, site.origin);
    if (scripts.has(url.pathname)) {
      served.push(url.pathname);
      return response.writeHead(200, { "content-type": "text/javascript" }).end(scripts.get(url.pathname));
    }
    const allowed = url.searchParams.get("scripts") ?? STRICT;
    response.writeHead(200, {
      "content-type": "text/html",
      "content-security-policy": `default-src 'none'; script-src ${allowed}; connect-src http://127.0.0.1:*`,
      "set-cookie": "visitor=1",
    });
    response.end('<!doctype html><title>Test</title><script type="module" src="/page.js"></script>');
  });
  return { ...site, served };
}
