import type { RoutePattern } from "../route.ts";

/** The requests that belong to this protocol. */
export const ROUTES: readonly RoutePattern[] = [
  {
    method: "POST",
    path: /\/model\/(?<model>.+)\/(?<action>converse|converse-stream)$/,
    operation: "generate",
  },
];
