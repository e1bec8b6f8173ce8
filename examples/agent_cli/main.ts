/**
 * An agent's command line, which knows nothing of Rehearse. The files in
 * `tests/` run it: `rehearse run examples/agent_cli`.
 *
 * It exits 0 with an answer, 1 if the model fails and 2 on misuse.
 */
import process from "node:process";
import { parseArgs } from "node:util";
import { ask } from "./agent.ts";

const USAGE = "Usage: my-agent [--json] [--model NAME] [--log FILE] QUESTION";

function misuse(reason: string): never {
  console.error(`${reason}\n${USAGE}`);
  Deno.exit(2);
}

function readArguments() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: {
        json: { type: "boolean" },
        model: { type: "string", default: "gpt-4o-mini" },
        log: { type: "string" },
      },
    });
  } catch (error) {
    misuse((error as Error).message);
  }
}

const { values: { json, model, log }, positionals } = readArguments();
const prompt = positionals.join(" ") || misuse("Missing question");
const apiKey = process.env.OPENAI_API_KEY || misuse("Set OPENAI_API_KEY");
const redact = (text: string): string => text.replaceAll(apiKey, "[redacted]");
if (log) {
  const line = JSON.stringify({ model, prompt, apiKey });
  Deno.writeTextFileSync(log, `${redact(line)}\n`, { append: true });
}

try {
  const { default: OpenAI } = await import("openai");
  const start = Date.now();
  const result = await ask(new OpenAI({ apiKey }), {
    model,
    prompt,
    onText: json ? undefined : (text) => process.stdout.write(text),
  });
  const elapsedMs = Date.now() - start;
  process.stdout.write(
    json ? `${JSON.stringify({ ...result, elapsedMs })}\n` : "\n",
  );
} catch (error) {
  // A provider may quote the key that it refuses.
  console.error(redact(`Cannot answer: ${(error as Error).message}`));
  process.exitCode = 1;
}
