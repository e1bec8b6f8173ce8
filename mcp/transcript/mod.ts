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
export {
  captureMcp,
  type CaptureMcpOptions,
  type McpCapture,
} from "./capture_mcp.ts";
export { recordMcp, type RecordMcpOptions } from "./record_mcp.ts";
export {
  type McpChange,
  type McpVerification,
  verifyMcp,
  type VerifyMcpOptions,
} from "./verify_mcp.ts";
export type { McpPatience } from "./caller.ts";
export type { TranscriptSource } from "./describe_source.ts";
export type { McpLiveOptions } from "./upstream.ts";
