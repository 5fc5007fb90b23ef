// Finds a Chromium for the tests, or installs one.
import { fail, run } from "./commands.js";
import { findProgram, installWithApt } from "./programs.js";

const PROGRAMS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const ON_MACOS = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

/** @returns {Promise<string>} the program's path */
export async function findOrInstallChromium() {
  const found = await find();
  if (found) return found;
  if (!installWithApt("chromium")) run("playwright-core", ["install", "--no-shell", "chromium"]);
  return (await find()) ?? fail("Chromium is missing. Install it, or set CHROMIUM_PATH.");
}

/** @returns {Promise<string | undefined>} */
async function find() {
  if (process.env.CHROMIUM_PATH) return process.env.CHROMIUM_PATH;
  // This is imported late, because it may only just have been installed.
  const { chromium } = await import("playwright-core");
  return findProgram(PROGRAMS, [ON_MACOS, chromium.executablePath()]);
}
