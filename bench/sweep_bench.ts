// A whole sweep of a two-turn streamed tool loop: every fault, with
// the client's retries off. `deno bench -A bench/sweep_bench.ts`.
import OpenAI from "openai";
import { fakeModel, type Fetch, type Script } from "../fakes/mod.ts";
import { sweepFaults } from "../fuzz/mod.ts";

const SCRIPT: Script = [
  { toolCalls: [{ name: "weather", input: { city: "Madrid" } }] },
  "It is 31 C in Madrid, with a clear sky and a light wind from the west.",
];

async function runAgent(fetch: Fetch, signal: AbortSignal): Promise<unknown> {
  const client = new OpenAI({
    fetch,
    apiKey: "unused",
    maxRetries: 0,
    logLevel: "off",
  });
  const messages: OpenAI.ChatCompletionMessageParam[] = [
    { role: "user", content: "How warm is Madrid?" },
  ];
  for (;;) {
    const reply = await client.chat.completions.stream({
      model: "gpt-4o",
      messages,
      tools: [{ type: "function", function: { name: "weather" } }],
    }, { signal }).finalMessage();
    if (!reply.tool_calls?.length) return reply.content;
    messages.push(reply);
    for (const { id } of reply.tool_calls) {
      messages.push({ role: "tool", tool_call_id: id, content: "31" });
    }
  }
}

Deno.bench(
  "sweep a two-turn streamed tool loop",
  { n: 5, warmup: 1 },
  async () => {
    await sweepFaults({
      setup: () => fakeModel(SCRIPT),
      run: (fetch, { signal }) => runAgent(fetch, signal),
    });
  },
);
