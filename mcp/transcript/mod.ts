/**
 * MCP transcripts: record a server once, then test without it.
 *
 * @module
 */
export {
  type McpReplay,
  replayMcp,
  type ReplayMcpOptions,
} from "./replay_mcp.ts";
export {
  TranscriptError,
  type TranscriptErrorReason,
} from "./transcript_error.ts";

export type { RedactOptions } from "../../cassette/redact/redactor.ts";
export type { McpEndpoint } from "./endpoint.ts";
export type { TranscriptMatchOptions } from "./matcher.ts";
export type { ReplayedRequest } from "./player.ts";
