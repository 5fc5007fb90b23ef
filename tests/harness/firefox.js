// Opens a page in Firefox. Playwright cannot drive the Firefox that users have, so the page runs by itself,
// and posts what it finds to the address that its query gives as `inbox`.
import { spawn } from "node:child_process";
import { EventEmitter, on, once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { json } from "node:stream/consumers";
import { findOrInstallFirefox } from "../../scripts/firefox.js";
import { listen } from "./servers.js";

const PREFERENCES = {
  // Firefox resolves no name, and uses no proxy that would, so it cannot call home.
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  // It would otherwise take this for being offline.
  "network.connectivity-service.enabled": false,
  "network.manage-offline-status": false,
  // The page is the only tab, as one in the background has slow timers.
  "browser.aboutwelcome.enabled": false,
  "browser.startup.homepage_override.mstone": "ignore",
  "datareporting.policy.dataSubmissionEnabled": false,
};

/** `site` is a server whose root is the page. It is closed with the browser. */
export async function openInFirefox(site, query) {
  const program = await findOrInstallFirefox();
  const profile = createProfile();
  const posts = new EventEmitter();
  const messages = on(posts, "message");
  const inbox = await listen(async (request, response) => {
    posts.emit("message", await json(request));
    response.writeHead(204, { "access-control-allow-origin": "*" }).end();
  });

  const url = `${site.origin}/?${new URLSearchParams({ ...query, inbox: inbox.origin })}`;
  const args = ["--headless", "--no-remote", "--profile", profile, url];
  const firefox = spawn(program, args, { env: { ...process.env, MOZ_CRASHREPORTER_DISABLE: "1" } });
  let printed = "";
  for (const stream of [firefox.stdout, firefox.stderr]) stream.on("data", (chunk) => (printed += chunk));
  const ended = once(firefox, "exit").catch((error) => (printed += error));

  return {
    /** Waits for the page's next message. */
    async receive() {
      const { value } = await Promise.race([messages.next(), ended]);
      if (!value) throw new Error(`Firefox has ended. ${printed}`);
      return value[0];
    },
    async close() {
      firefox.kill();
      await ended;
      site.close();
      inbox.close();
      rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

function createProfile() {
  const folder = mkdtempSync(path.join(tmpdir(), "skill-sharing-firefox-"));
  const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
  writeFileSync(path.join(folder, "user.js"), lines.join(""));
  return folder;
}
