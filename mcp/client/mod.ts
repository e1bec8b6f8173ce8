/**
 * A client that calls an MCP server from a test and checks every frame, the
 * validator that it uses, and the contract of a server.
 *
 * @module
 */
export { type McpClient, mcpClient } from "./client.ts";
export type {
  McpClientOptions,
  McpRequestOptions,
  McpResponder,
} from "./options.ts";
export type {
  McpCallResult,
  McpChanges,
  McpListedTool,
  McpNotice,
  McpObject,
  McpSubscription,
} from "./protocol.ts";
export type { McpTarget } from "./target.ts";
export type { McpSide } from "../validate/inventory.ts";
export {
  type McpValidator,
  mcpValidator,
  type McpValidatorOptions,
} from "../validate/validator.ts";
export {
  type McpRule,
  type McpViolation,
  McpViolationError,
} from "../validate/violation.ts";
