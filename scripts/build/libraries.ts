/**
 * The libraries that go into the build. A first test needs these three, and Node
 * takes longer to find and link their 13 files than to run them. Two have no
 * CommonJS of their own either.
 */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Plugin } from "./bundle.ts";

/** Their names on npm. */
export const BUNDLED: readonly string[] = [
  "@cfworker/json-schema",
  "eventsource-parser",
  "image-meta",
];

const entryOf = (name: string): string =>
  fileURLToPath(import.meta.resolve(name));

/** Which release of a library this is, and the terms that it came with. */
function notice(name: string): string {
  const entry = entryOf(name);
  const folder = entry.slice(0, entry.lastIndexOf("/dist/"));
  const read = (file: string) => readFileSync(join(folder, file), "utf8");
  const { version, license, author, repository } = JSON.parse(
    read("package.json"),
  );
  return [
    `${name} ${version}`,
    `License: ${license}`,
    author && `Author: ${author.name ?? author}`,
    `Source: ${repository.url ?? repository}`,
    ...readdirSync(folder).filter((file) => /^LICENSE/.test(file)).map(read),
  ].filter(Boolean).join("\n");
}

/** Brings them in, with their notices, and leaves every other package outside. */
export const libraries: Plugin = {
  name: "libraries",
  resolveId: (id) =>
    BUNDLED.includes(id) ? entryOf(id) : /^[./]/.test(id) ? null : false,
  generateBundle() {
    const source = BUNDLED.map(notice).join("\n\n");
    this.emitFile({ type: "asset", fileName: "libraries.LICENSE", source });
  },
};
