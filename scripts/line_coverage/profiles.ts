import { readdirSync, readFileSync, rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { mustRun } from "../run.ts";

/**
 * Removes V8's profiles of all but these files. Most are of SDKs, and slow to
 * merge; and one that a killed process left half written would stop the merge.
 */
export function pruneProfiles(folder: string, paths: string[]): void {
  const wanted = new Set(paths.map((path) => pathToFileURL(path).href));
  for (const name of readdirSync(folder)) {
    const path = `${folder}/${name}`;
    const text = readFileSync(path, "utf8");
    const url = text.match(/"url": ?"(.*?)"/)?.[1] ?? "";
    if (!wanted.has(url) || !isJson(text)) rmSync(path);
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Whether anything is left of a module once its types are gone. */
export async function hasCode(path: string): Promise<boolean> {
  const code = await mustRun(["deno", "transpile", "--quiet", path]);
  return code.replace(/\/\*.*?\*\/|\/\/[^\n]*|export \{\s*\};/gs, "").trim() !==
    "";
}
