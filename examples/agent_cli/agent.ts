/** A tool loop on the OpenAI SDK, whose one tool is another program. */
import { createHash } from "node:crypto";
import type OpenAI from "openai";

/** What to ask, and where the answer goes while it arrives. */
export interface Question {
  model: string;
  prompt: string;
  onText?: (text: string) => void;
}

/** The answer, and the calls that led to it. */
export interface Answer {
  answer: string;
  calls: { city: string; result: string }[];
  idempotencyKey: string;
}

const MAX_TURNS = 5;
const TOOLS: OpenAI.ChatCompletionTool[] = [{
  type: "function",
  function: {
    name: "weather",
    parameters: {
      type: "object",
      properties: { city: { type: "string" } },
      required: ["city"],
    },
  },
}];

/** Asks until the model stops calling tools. */
export async function ask(
  client: OpenAI,
  { model, prompt, onText = () => {} }: Question,
): Promise<Answer> {
  // The same question gets the same key, so a second run is not a second order.
  const idempotencyKey = createHash("sha256")
    .update(JSON.stringify([model, prompt])).digest("hex").slice(0, 16);
  const messages: OpenAI.ChatCompletionMessageParam[] = [
    { role: "user", content: prompt },
  ];
  const calls: Answer["calls"] = [];
  for (let turn = 1; turn <= MAX_TURNS; turn++) {
    const reply = await client.chat.completions.stream(
      { model, messages, tools: TOOLS },
      { headers: { "Idempotency-Key": `${idempotencyKey}-${turn}` } },
    ).on("content", (delta) => onText(delta)).finalMessage();
    if (!reply.tool_calls?.length) {
      return { answer: reply.content ?? "", calls, idempotencyKey };
    }
    messages.push(reply);
    for (const call of reply.tool_calls) {
      if (call.type !== "function") continue;
      const { city } = JSON.parse(call.function.arguments);
      const result = await weather(city);
      calls.push({ city, result });
      messages.push({ role: "tool", tool_call_id: call.id, content: result });
    }
  }
  throw new Error(`No answer after ${MAX_TURNS} turns`);
}

async function weather(city: string): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command("weather", {
    args: [city],
  }).output();
  const text = new TextDecoder().decode(success ? stdout : stderr).trim();
  return success ? text : `The tool failed: ${text}`;
}
