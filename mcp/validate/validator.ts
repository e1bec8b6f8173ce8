import { checkOptions, oneOf } from "../../internal/base/check.ts";
import { textOrJson } from "../../internal/base/json.ts";
import { type McpRevision, REVISION_NAMES } from "../rpc/revisions.ts";
import type { McpSide } from "./inventory.ts";
import type { McpViolation } from "./violation.ts";

/** Options for {@linkcode mcpValidator}. */
export interface McpValidatorOptions {
  /** The revision, until the frames name one. @default "2025-11-25" */
  revision?: McpRevision;
}

/** Judges the frames of one connection. */
export interface McpValidator {
  /**
   * Gives what is wrong with the next frame: its text, or the message itself.
   * It must see both sides' frames, in order.
   */
  check(from: McpSide, frame: string | object): McpViolation[];
}

/**
 * Makes a validator for traffic that you carry yourself, as in a proxy or a
 * transport under test. It learns the revision and the capabilities from the
 * frames.
 *
 * @example A result without content
 * ```ts
 * import assert from "node:assert/strict";
 * import { mcpValidator } from "@rehearse/kit/mcp";
 *
 * const validator = await mcpValidator();
 * const call = { method: "tools/call", params: { name: "add" } };
 * validator.check("client", { jsonrpc: "2.0", id: 1, ...call });
 * const found = validator.check("server", '{"jsonrpc":"2.0","id":1,"result":{}}');
 * assert.match(found[0].message, /result.content is missing/);
 * ```
 */
export async function mcpValidator(
  options: McpValidatorOptions = {},
): Promise<McpValidator> {
  const checks = { revision: oneOf(REVISION_NAMES) };
  checkOptions(options, checks, "make an MCP validator");
  const { Checker } = await import("./checker.ts");
  const checker = new Checker(options.revision);
  return {
    check: (from, frame) => checker.checkFrame(from, textOrJson(frame)),
  };
}
