/**
 * A fuzz target for every parser that we wrote. These are not published.
 *
 * @module
 */
import type { Target } from "./engine/target.ts";
import { FILES } from "./files.ts";
import { FRAMING } from "./framing.ts";
import { MCP } from "./mcp.ts";
import { PROJECTS } from "./projects.ts";
import { REDACTION } from "./redaction.ts";
import { REPLIES } from "./replies.ts";
import { REQUESTS } from "./requests.ts";
import { SECRETS } from "./secrets.ts";
import { SERVERS } from "./servers.ts";
import { SERVICES } from "./services.ts";
import { SOCKETS } from "./sockets.ts";
import { SYNTAXES } from "./syntaxes.ts";
import { VARIABLES } from "./variables.ts";

export const TARGETS: readonly Target[] = [
  ...SYNTAXES,
  ...FRAMING,
  ...FILES,
  ...MCP,
  ...PROJECTS,
  ...REDACTION,
  ...REPLIES,
  ...REQUESTS,
  ...SECRETS,
  ...SERVERS,
  ...SERVICES,
  ...SOCKETS,
  ...VARIABLES,
];
