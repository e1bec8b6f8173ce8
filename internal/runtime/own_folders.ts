import fs from "node:fs";
import { quietly } from "../base/quietly.ts";
import { readVariable } from "./environment.ts";
import { isPermitted } from "./permission.ts";

const first = (...names: string[]) =>
  names.reduce((found, name) => found || readVariable(name) || "", "");

/** The names of this process's working, home and temporary folder, as far as it may know. */
export const OWN_FOLDERS: Readonly<Record<string, () => string[]>> = {
  WORKDIR() {
    // The folder may have been removed.
    const real = quietly(() => globalThis.process.cwd()) ?? "";
    // A shell keeps the name by which it came, links and all.
    const named = first("PWD");
    const isLink = named && named !== real && realFolder(named) === real;
    return isLink ? [real, named] : [real];
  },
  HOME: () => [first("HOME", "USERPROFILE")],
  TMPDIR: () => [first("TMPDIR", "TMP", "TEMP") || "/tmp"],
};

/** A path with its links followed, or as it is if that cannot be done. */
export function realFolder(path: string): string {
  const real = isPermitted({ name: "read", path }) &&
    quietly(() => fs.realpathSync(path));
  return real || path;
}
