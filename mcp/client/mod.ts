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
export {
  checkMcp,
  type McpCheckReport,
  mcpContract,
} from "./contract/contract.ts";
export type { McpContractOptions, McpSampleCall } from "./contract/options.ts";
export {
  findToolRefusals,
  type ToolRefusal,
} from "./contract/tool_refusals.ts";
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

export type { ContractCase } from "../../runtime/contract/cases.ts";
export type { Deviations } from "../../runtime/contract/deviations.ts";
export type { CaseResult } from "../../runtime/contract/run_cases.ts";
