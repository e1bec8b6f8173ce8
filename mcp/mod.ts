/**
 * Tests for MCP servers and for the agents that call them: a fake server,
 * transcripts, and a client that checks every frame.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { Client } from "@modelcontextprotocol/client";
 * import { fakeMcpServer } from "@rehearse/kit/mcp";
 *
 * await using server = fakeMcpServer({
 *   tools: [{ name: "weather", result: "31 C" }],
 * });
 * const client = new Client({ name: "agent", version: "1.0.0" });
 * await client.connect(server.transport());
 *
 * assert.equal((await client.listTools()).tools[0].name, "weather");
 * ```
 *
 * @module
 */
export * from "./client/mod.ts";
export * from "./transcript/mod.ts";
export { type FakeMcpServer, fakeMcpServer } from "./fake/fake_server.ts";
export { loadMcpScript } from "./fake/load_script.ts";
export { RpcError } from "./rpc/message.ts";

export type { ToolContext } from "../fakes/tools/tool_run.ts";
export type { Clock } from "../runtime/clock.ts";
export type { Fetch } from "../wire/fetch_input.ts";
export type { Json, JsonObject } from "../wire/json.ts";
export type {
  FakeMcpServerOptions,
  McpAnswer,
  McpBehavior,
  McpCompletions,
  McpContext,
  McpEntry,
  McpFault,
  McpFaultTarget,
  McpLists,
  McpLogLevel,
  McpOutcome,
  McpPromptScript,
  McpReceivedRequest,
  McpResourceScript,
  McpRunnableTool,
  McpScript,
  McpStep,
  McpTemplateScript,
  McpToolScript,
} from "./fake/script.ts";
export type {
  ErrorObject as RpcErrorObject,
  Id as RpcId,
} from "./rpc/message.ts";
export type {
  HeaderList as McpHeaders,
  Peer as McpPeer,
  Route as McpRoute,
  Server as McpConnector,
  TransportName as McpTransportName,
} from "./rpc/peer.ts";
export type { RevisionName as McpRevision } from "./rpc/revisions.ts";
export type { McpTransport } from "./rpc/sdk_transport.ts";
export type { McpListenOptions } from "./rpc/serve_http.ts";
