import fs from "node:fs";
import { dirname } from "node:path";
import { isWithin } from "./relative_path.ts";

/** Whether a path, which need not exist, is in a folder once links are followed. */
export function staysInside(folder: string, path: string): boolean {
  let known = path;
  while (!fs.existsSync(known)) {
    // A broken link leads wherever its target is made.
    if (isLink(known)) return false;
    known = dirname(known);
  }
  return isWithin(fs.realpathSync(folder), fs.realpathSync(known));
}

/** Whether a path leads to a folder. */
export function isFolder(path: string): boolean {
  return fs.existsSync(path) && fs.statSync(path).isDirectory();
}

function isLink(path: string): boolean {
  return isFolder(dirname(path)) &&
    fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}
