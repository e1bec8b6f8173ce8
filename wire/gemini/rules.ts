import type { Rule } from "../rule.ts";

/** What Google refuses, in the order that it checks. */
export const RULES: readonly Rule[] = [];
