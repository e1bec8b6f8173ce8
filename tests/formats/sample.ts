import { fileURLToPath } from "node:url";

/** The path of a file as version 1 stored it. */
export function sample(name) {
  return fileURLToPath(new URL(`v1/${name}`, import.meta.url));
}
