// Finds a Chromium for the tests, or installs one.
import { existsSync } from "node:fs";
import path from "node:path";
import { fail, output, run } from "./commands.js";

const PROGRAMS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const ON_MACOS = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

/** @returns {Promise<string>} the program's path */
export async function findOrInstallChromium() {
  const found = await find();
  if (found) return found;
  if (process.getuid?.() === 0 && output("apt-get", ["--version"])) {
    run("apt-get", ["update"]);
    run("apt-get", ["install", "-y", "--no-install-recommends", "chromium"], { DEBIAN_FRONTEND: "noninteractive" });
  } else {
    run("playwright-core", ["install", "--no-shell", "chromium"]);
  }
  return (await find()) ?? fail("Chromium is missing. Install it, or set CHROMIUM_PATH.");
}

/** @returns {Promise<string | undefined>} */
async function find() {
  if (process.env.CHROMIUM_PATH) return process.env.CHROMIUM_PATH;
  // This is imported late, because it may only just have been installed.
  const { chromium } = await import("playwright-core");
  const folders = process.env.PATH?.split(path.delimiter) ?? [];
  const onPath = PROGRAMS.flatMap((program) => folders.map((folder) => path.join(folder, program)));
  return [...onPath, ON_MACOS, chromium.executablePath()].find(existsSync);
}
