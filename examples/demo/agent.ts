import OpenAI from "openai";
import type { Fetch } from "@rehearse/kit/cassette";

const WEATHER: OpenAI.ChatCompletionTool = {
  type: "function",
  function: {
    name: "weather",
    description: "Gives a city's temperature",
    parameters: {
      type: "object",
      properties: { city: { type: "string" } },
      required: ["city"],
    },
  },
};

/** Streams an answer from OpenAI, running the weather tool when it is called. */
export async function runAgent(
  fetch: Fetch,
  question: string,
  print: (text: string) => void = () => {},
): Promise<void> {
  const client = new OpenAI({
    fetch,
    apiKey: "unused",
    baseURL: "https://api.openai.com/v1",
  });
  const messages: OpenAI.ChatCompletionMessageParam[] = [
    { role: "user", content: question },
  ];
  while (true) {
    const { tool_calls = [] } = await client.chat.completions
      .stream({ model: "gpt-4o-mini", messages, tools: [WEATHER] })
      .on("content", (delta) => print(delta))
      .finalMessage();
    if (tool_calls.length === 0) return;
    messages.push({ role: "assistant", tool_calls });
    for (const call of tool_calls.filter((call) => call.type === "function")) {
      const content = JSON.stringify({ celsius: 31 });
      print(
        `${call.function.name}(${call.function.arguments}) -> ${content}\n`,
      );
      messages.push({ role: "tool", tool_call_id: call.id, content });
    }
  }
}
