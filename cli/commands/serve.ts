import { fakeModel, loadScript } from "../../fakes/mod.ts";
import type { ReceivedRequest } from "../../fakes/received_request.ts";
import { nextStopSignal } from "../../runtime/process.ts";
import type { Part } from "../../wire/conversation.ts";
import { type Command, defineCommand } from "../command.ts";
import { messageOf, type Output } from "../output.ts";

const EXCERPT_LENGTH = 60;

/** `rehearse serve`. */
export const command: Command = defineCommand({
  details:
    "Prints its URL and the variables that point SDKs at it, then logs each turn.\n" +
    "Stop it with SIGINT or SIGTERM: it exits 1 if it refused a request or has\n" +
    "steps left.",
  arguments: { script: { help: "A YAML or JSON file with a list of steps" } },
  options: {
    port: {
      type: "integer",
      value: "PORT",
      min: 0,
      max: 65535,
      help: "The port on 127.0.0.1 (default: a free one)",
    },
    dialect: {
      type: "string",
      value: "NAME",
      help: "The provider to imitate, such as groq",
    },
    apiKey: {
      type: "string",
      value: "KEY",
      help: "Accept only this made-up key (default: any)",
    },
    disableRule: {
      type: "string",
      value: "NAME",
      multiple: true,
      help: "A rule not to enforce",
    },
    chunking: {
      type: "string",
      value: "HOW",
      choices: ["token", "whole", "byte"],
      help: "How replies are cut up",
    },
    maxBodyBytes: {
      type: "integer",
      value: "N",
      min: 1,
      help: "The largest request body (default: 256 MiB)",
    },
  },
  json: "Print each event as a line of JSON",
  examples: ["serve weather.yaml", "serve weather.yaml --port 4010 --json"],

  async run(values, output) {
    const { script, port, maxBodyBytes, dialect, apiKey, chunking } = values;
    let turns = 0;
    const model = fakeModel(await loadScript(script), {
      dialect,
      apiKey,
      chunking,
      disableRules: values.disableRule,
      onRequest: (request) => logRequest(output, ++turns, request),
    });
    const { url, env } = await model.listen({ port, maxBodyBytes });
    // Before the URL is out, as whoever reads it may signal at once.
    const stopped = nextStopSignal();
    const exports = Object.entries(env)
      .map(([name, value]) => `export ${name}=${quoteForShell(value)}`);
    output.report(
      { event: "listening", url, env },
      [`Listening on ${url}`, "", ...exports, ""].join("\n"),
    );

    await stopped;
    const problem = await model.close().then(() => undefined, messageOf);
    const ok = problem === undefined;
    output.report(
      { event: "closed", ok, problem },
      problem ?? "Every step was played, and no request was refused",
    );
    return ok ? 0 : 1;
  },
});

function logRequest(
  output: Output,
  number: number,
  request: ReceivedRequest,
): void {
  const { protocol, dialect, operation, model, stream, status, outcome } =
    request;
  const { turns, reply, error, fault, rule, problem, raw: { method } } =
    request;
  // Queries and headers stay out of the log: they carry credentials.
  const path = new URL(request.raw.url).pathname;
  const input = turns.at(-1)?.parts;
  const lines = [
    [
      `${number}.`,
      method,
      path,
      model,
      stream && "(stream)",
      "->",
      status,
      outcome,
    ]
      .filter(Boolean).join(" "),
    ...(input ?? []).map((part) => `   > ${describePart(part)}`),
    ...(reply?.parts ?? []).map((part) => `   < ${describePart(part)}`),
    ...(problem?.split("\n") ?? []).map((line) => `   ! ${line}`),
  ];
  output.report(
    {
      event: "request",
      ...{ number, method, path, protocol, dialect, operation, model, stream },
      ...{ status, outcome, input, reply, error, fault, rule, problem },
    },
    lines.join("\n"),
  );
}

function describePart(part: Part): string {
  switch (part.type) {
    case "text":
      return excerpt(part.text);
    case "toolCall":
      return excerpt(`${part.name}(${part.arguments})`);
    case "toolResult":
      return excerpt(`${part.name ?? "result"}: ${part.text}`);
    default:
      return `[${part.type}]`;
  }
}

function excerpt(text: string): string {
  const characters = [
    ...text.slice(0, 4 * EXCERPT_LENGTH).replace(/\s+/g, " "),
  ];
  const start = characters.slice(0, EXCERPT_LENGTH).join("");
  return characters.length > EXCERPT_LENGTH ? `${start}…` : start;
}

function quoteForShell(value: string): string {
  return /^[\w.:/-]+$/.test(value)
    ? value
    : `'${value.replaceAll("'", "'\\''")}'`;
}
