/**
 * Contract kits: named cases, for any runner, that a provider adapter, a store
 * or a worker has to pass, and process tests written as `.ci` files.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { runCases } from "@rehearse/kit/tck";
 *
 * const results = await runCases([{ name: "holds", run: () => Promise.resolve() }]);
 * assert.equal(results.length, 1);
 * ```
 *
 * @module
 */
export * from "./kit/mod.ts";
export * from "./process/mod.ts";
export * from "./provider/mod.ts";
export * from "./stores/mod.ts";
export * from "./workers/mod.ts";
