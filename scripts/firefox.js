// Finds a Firefox for the tests, or installs one.
import { fail, run } from "./commands.js";
import { findProgram, installWithApt } from "./programs.js";

const PROGRAMS = ["firefox-esr", "firefox"];
const ON_MACOS = "/Applications/Firefox.app/Contents/MacOS/firefox";

/** @returns {Promise<string>} the program's path */
export async function findOrInstallFirefox() {
  const found = await find();
  if (found) return found;
  if (!installWithApt("firefox-esr")) run("playwright-core", ["install", "firefox"]);
  return (await find()) ?? fail("Firefox is missing. Install it, or set FIREFOX_PATH.");
}

/** @returns {Promise<string | undefined>} */
async function find() {
  if (process.env.FIREFOX_PATH) return process.env.FIREFOX_PATH;
  // This is imported late, because it may only just have been installed.
  const { firefox } = await import("playwright-core");
  return findProgram(PROGRAMS, [ON_MACOS, firefox.executablePath()]);
}
