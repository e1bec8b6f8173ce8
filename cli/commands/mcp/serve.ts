import { fakeMcpServer } from "../../../mcp/fake/fake_server.ts";
import { loadMcpScript } from "../../../mcp/fake/load_script.ts";
import { serveStdio } from "../../../mcp/rpc/stdio.ts";
import { nextStopSignal } from "../../../runtime/process.ts";
import { type Command, defineCommand } from "../../command.ts";
import { messageOf } from "../../output.ts";

/** `rehearse mcp serve`. */
export const command: Command = defineCommand({
  details:
    "Speaks on stdio, so a client can launch it in place of a server; with --port\n" +
    "it prints a URL instead. It stops at the end of its input, SIGINT or SIGTERM,\n" +
    "and exits 1 if it refused a request, has results or faults left, or crashed.",
  arguments: { file: { help: "The server's script, in YAML or JSON" } },
  options: {
    port: {
      type: "integer",
      value: "PORT",
      min: 0,
      max: 65535,
      help: "Serve HTTP on this port of 127.0.0.1, or with 0 on a free one",
    },
  },
  examples: ["mcp serve weather.yaml", "mcp serve weather.yaml --port 0"],

  async run({ file, port }, output) {
    const server = fakeMcpServer(await loadMcpScript(file));
    let code: 0 | 1 = 0;
    const report = (error: unknown): void => {
      output.warn(messageOf(error));
      code = 1;
    };
    // Before the URL is out, as whoever reads it may signal at once.
    const until = nextStopSignal();
    if (port === undefined) {
      await serveStdio(server.connect, { until }).catch(report);
    } else {
      const { url } = await server.listen({ port });
      output.report({ url }, `Listening on ${url}`);
      await until;
    }
    await server.close().catch(report);
    return code;
  },
});
