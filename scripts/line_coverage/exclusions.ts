import type { Exclusion } from "./judge.ts";

/** The published lines that no test under Deno can reach. */
export const EXCLUSIONS: Exclusion[] = [];
