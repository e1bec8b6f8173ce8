/**
 * Process tests: `.ci` files that run real commands against scripted peers.
 *
 * @module
 */
export type { ContractCase } from "../../runtime/contract/cases.ts";
export { processCases, type ProcessOptions } from "./process_cases.ts";
