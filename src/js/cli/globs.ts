// Expands patterns such as `skills/*.json`, which the shells of Windows pass on as they are.
import { existsSync } from "node:fs";
import path from "node:path";
import { glob, isDynamicPattern } from "tinyglobby";

/** Returns the files that match, in order. As in a POSIX shell, a pattern that matches nothing stands for itself. */
export async function expand(name: string): Promise<string[]> {
  // A shell may have expanded it already, into a name such as `[id].json`.
  if (existsSync(name)) return [name];
  // Parentheses are common in the names of folders, and the library would read them as a group.
  const pattern = name.replaceAll(path.sep, "/").replace(/[()]/g, "\\$&");
  if (!isDynamicPattern(pattern)) return [name];
  const files = await glob(pattern, { absolute: path.isAbsolute(name), expandDirectories: false });
  return files.length > 0 ? files.toSorted() : [name];
}
