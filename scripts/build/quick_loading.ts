import type { Plugin } from "./bundle.ts";

/** Spares a runtime some work in loading a chunk, with no change in what it does. */
export const quickLoading: Plugin = {
  name: "quick-loading",
  renderChunk: (code) =>
    code
      // An entry point that only passes names on has no effect to wait for.
      .replace(/^import '[./]+\w+\/mod\.js';\n/gm, "")
      // One such character makes V8 keep and scan the whole file at two bytes each.
      .replace(
        /(?<!\\)[\x80-\uffff]/g,
        (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`,
      ),
};
