import { HTTPClient, Mistral } from "@mistralai/mistralai";
import { QUESTION, WEATHER } from "./tool_loop.ts";

export function mistral({ fetch = globalThis.fetch, url, retries }) {
  const { chat } = new Mistral({
    httpClient: new HTTPClient({ fetcher: fetch }),
    serverURL: url ?? "https://api.mistral.ai",
    apiKey: "unused",
  });
  return {
    async ask(history, stream) {
      const request = {
        model: "mistral-large-latest",
        tools: [{ type: "function", function: WEATHER }],
        messages: [
          { role: "user", content: QUESTION },
          ...history.flatMap(({ message, calls }) => [
            message,
            ...calls.map(({ id, name, result }) => ({
              role: "tool",
              toolCallId: id,
              name,
              content: JSON.stringify(result),
            })),
          ]),
        ],
      };
      const response = await retry(
        retries,
        () => stream ? chat.stream(request) : chat.complete(request),
      );
      const pieces = stream
        ? (await Array.fromAsync(response)).map(({ data }) =>
          data.choices[0].delta
        )
        : [response.choices[0].message];
      const text = pieces.flatMap(({ content }) => content ?? [])
        .map((chunk) => typeof chunk === "string" ? chunk : chunk.text ?? "")
        .join("");
      // Mistral streams each call whole, and its SDK has nothing to join them.
      const toolCalls = pieces.flatMap(({ toolCalls }) => toolCalls ?? []);
      return {
        text,
        calls: toolCalls.map(({ id, function: call }) => ({
          id,
          name: call.name,
          input: JSON.parse(call.arguments),
        })),
        message: { role: "assistant", content: text, toolCalls },
      };
    },
  };
}

/** The SDK's own retries are bounded by time, which a test cannot count on. */
async function retry(retries, send) {
  try {
    return await send();
  } catch (error) {
    if (retries === 0 || ![429, 503].includes(error.statusCode)) throw error;
    return retry(retries - 1, send);
  }
}
