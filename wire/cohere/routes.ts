import type { RoutePattern } from "../route.ts";

/** The requests that belong to this protocol. */
export const ROUTES: readonly RoutePattern[] = [
  { method: "POST", path: /\/v2\/chat$/, operation: "generate" },
];
