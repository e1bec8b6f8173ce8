/**
 * Process tests: `.ci` files that run real commands against scripted peers.
 *
 * @module
 */
export { processCases, type ProcessOptions } from "./process_cases.ts";
