import { messageOf } from "../../../internal/base/message_of.ts";
import { plural } from "../../../internal/base/plural.ts";
import { quoteForShell } from "../../../internal/base/printable.ts";
import type { ListenOptions } from "../../../internal/http/listen_options.ts";
import { untilStopped } from "../../../internal/runtime/process.ts";
import {
  refuseStrays,
  serveFile,
  type ServeOptions,
} from "../../../serve/internal.ts";
import type { Output } from "../../output.ts";
import { logExchange, logTurn } from "./log_turn.ts";

/** Serves one file until a signal comes. Gives whether it was used as it says. */
export async function serveOne(
  file: string,
  options: ServeOptions,
  listening: ListenOptions,
  output: Output,
): Promise<boolean> {
  let count = 0;
  let refused = 0;
  const served = await serveFile(file, {
    hasUpstream: options.upstream !== undefined,
    optionsFor(kind) {
      refuseStrays(options, kind, `"${file}"`, (name) => `--${name}`);
      return options;
    },
    onTurn(request) {
      if (request.outcome === "refused") refused++;
      logTurn(output, { number: ++count }, request);
    },
    onExchange: (request) => logExchange(output, { number: ++count }, request),
  });
  const { url, env } = await served.listen(listening);
  // Before the URL is out, as whoever reads it may signal at once.
  const stopped = untilStopped();
  const exports = Object.entries(env)
    .map(([name, value]) => `export ${name}=${quoteForShell(value)}`);
  output.report(
    { event: "listening", url, env },
    [`Listening on ${url}`, "", ...exports, ""].join("\n"),
  );

  await stopped;
  const problem = await served.close().then(() => undefined, messageOf);
  const ok = problem === undefined;
  output.report(
    { event: "closed", ok, problem },
    problem ??
      (served.kind === "cassette"
        ? `Closed "${file}" after ${count} requests, none refused`
        : refused > 0
        ? `Every step was played, after ${
          plural(refused, "request")
        } over the context window`
        : "Every step was played, and no request was refused"),
  );
  return ok;
}
