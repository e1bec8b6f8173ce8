/**
 * The CommonJS build, for loaders that cannot require an ES module: Jest's, and
 * Node's before 20.19. Jest has no `import()` without a flag either.
 */
import { readFileSync } from "node:fs";
import type { Plugin } from "./bundle.ts";

// After `jest.resetModules()`, a lazy chunk would load a second copy of all that
// it imports, with other classes and other state than the test's.
const LOAD_ONCE =
  `const loadedChunks = globalThis[Symbol.for("rehearse.chunks")] ??= new Map();
if (loadedChunks.has(__filename)) module.exports = loadedChunks.get(__filename);
else {
loadedChunks.set(__filename, exports);`;

const ANY_TIME = "require_any_time";

// Opens a call whose argument is the URL of a user's module, such as a manifest,
// or the name of a package that the user may have installed.
const IMPORT_URL = `((url) => import(url).catch((error) => {
  if (!/^ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING/.test(error?.code)) throw error;
  const loaded = require(/^file:/.test(url) ? require("node:url").fileURLToPath(url) : url);
  return loaded?.__esModule ? loaded : { ...loaded, default: loaded };
}))(`;

/** Makes `bundle` write CommonJS. */
export const commonJs: Plugin = {
  name: "common-js",
  outputOptions: (options) => ({
    ...options,
    format: "cjs",
    dynamicImportInCjs: false,
    exports: "named",
    esModule: true,
    interop: (id) => id?.startsWith("node:") ? "default" : "auto",
    intro: ({ fileName }) => {
      const root = "../".repeat(fileName.split("/").length - 1) || "./";
      return `${LOAD_ONCE}\nrequire = require("${root}${ANY_TIME}.js")(require);`;
    },
    outro: "}",
  }),
  renderDynamicImport: ({ targetModuleId, customResolution }) =>
    targetModuleId === null && customResolution === null
      ? { left: IMPORT_URL, right: ")" }
      : null,
  generateBundle() {
    const emit = (fileName: string, source: string) =>
      this.emitFile({ type: "asset", fileName, source });
    emit("package.json", '{ "type": "commonjs" }\n');
    const anyTime = new URL(`${ANY_TIME}.cjs`, import.meta.url);
    emit(`${ANY_TIME}.js`, readFileSync(anyTime, "utf8"));
  },
};
