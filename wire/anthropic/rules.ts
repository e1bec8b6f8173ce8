import type { Rule } from "../rule.ts";

/** What the Messages API refuses. */
export const RULES: readonly Rule[] = [];
