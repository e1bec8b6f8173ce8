import type { CommandTable } from "../command.ts";

/** The commands of `rehearse mcp`, in the order of its help. */
export const MCP_COMMANDS: CommandTable = {
  record: {
    summary: "Record a transcript, as a proxy in front of a server",
    load: () => import("./mcp/record.ts"),
  },
  replay: {
    summary: "Serve a transcript in place of its server",
    load: () => import("./mcp/replay.ts"),
  },
  capture: {
    summary: "Record a server's tools, resources and prompts",
    load: () => import("./mcp/capture.ts"),
  },
  verify: {
    summary: "Find what a live server does otherwise than its transcript",
    load: () => import("./mcp/verify.ts"),
  },
  serve: {
    summary: "Serve a fake server from a script",
    load: () => import("./mcp/serve.ts"),
  },
  check: {
    summary: "Check that a server keeps to the protocol",
    load: () => import("./mcp/check.ts"),
  },
};
