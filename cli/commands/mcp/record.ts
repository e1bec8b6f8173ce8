import type { Server } from "../../../mcp/rpc/peer.ts";
import { serveStdio } from "../../../mcp/rpc/stdio.ts";
import { openRecorder } from "../../../mcp/transcript/record_mcp.ts";
import { systemClock } from "../../../runtime/clock.ts";
import { nextStopSignal, write } from "../../../runtime/process.ts";
import { type Command, defineCommand, UsageError } from "../../command.ts";
import { messageOf } from "../../output.ts";
import {
  LIVE_ARGUMENTS,
  LIVE_FLAGS,
  portFlag,
  SECRET_FLAGS,
  SOURCE_REVISION,
  toLive,
} from "./transcript_flags.ts";

/** How long responses may follow the end of the input, as from a pipe. */
const DRAIN_MS = 10_000;

/** `rehearse mcp record`. */
export const command: Command = defineCommand({
  details:
    "With a command it speaks on stdio, so a client can launch it in place of the\n" +
    "server. With --url it listens on loopback and prints its own URL. It saves when\n" +
    "the client closes, or at SIGINT or SIGTERM, and exits 1 if the server died or\n" +
    "either side sent something that is not JSON-RPC.",
  arguments: LIVE_ARGUMENTS,
  options: {
    ...LIVE_FLAGS,
    port: portFlag("With --url, the port on 127.0.0.1 (default: a free one)"),
    stdio: {
      type: "boolean",
      help: "With --url, speak to the client on stdio",
    },
    append: { type: "boolean", help: "Keep the sessions that the file holds" },
    sourceRevision: SOURCE_REVISION,
    ...SECRET_FLAGS,
  },
  json: "Print the URL as JSON",
  examples: [
    "mcp record files.yaml -- node server.js",
    "mcp record files.yaml --url http://127.0.0.1:3000/mcp --port 4010",
  ],

  async run(values, output) {
    const { file, port, append, maxLineBytes } = values;
    const [target, live] = toLive(values);
    const stdio = values.stdio || values.url === undefined;
    if (stdio && port !== undefined) {
      throw new UsageError("Option --port needs --url, and no --stdio");
    }
    const told = new Set<unknown>();
    const onProblem = (error: unknown): void => {
      if (!told.has(error)) output.warn(messageOf(error));
      told.add(error);
    };
    const { endpoint, idle } = openRecorder(file, target, {
      ...live,
      append,
      onStderr: (text) => write("stderr", text),
      source: { revision: values.sourceRevision },
      onProblem,
    });
    // Before the URL is out, as whoever reads it may signal at once.
    const until = nextStopSignal();
    if (stdio) {
      const server = draining(
        endpoint.connect,
        () => Promise.race([idle(), until]),
      );
      await serveStdio(server, { until, maxLineBytes }).catch(onProblem);
    } else {
      const { url } = await endpoint.listen({
        port,
        maxBodyBytes: maxLineBytes,
      });
      output.report({ url }, `Listening on ${url}`);
      await until;
    }
    // What it throws has been told as it happened.
    await endpoint.close().catch(() => {});
    return told.size > 0 ? 1 : 0;
  },
});

/** A server whose connections stay open a while, for the responses that are due. */
function draining(server: Server, done: () => Promise<void>): Server {
  return (client, transport) => {
    const peer = server(client, transport);
    return {
      send: peer.send,
      async close() {
        const timer = new AbortController();
        await Promise.race([done(), systemClock.sleep(DRAIN_MS, timer.signal)]);
        timer.abort();
        await peer.close();
      },
    };
  };
}
