import { CohereClientV2 } from "cohere-ai";
import { QUESTION, WEATHER } from "./tool_loop.ts";

export function cohere({ fetch, url, retries }) {
  const client = new CohereClientV2({
    fetch,
    baseUrl: url ?? "https://api.cohere.com",
    token: "unused",
    maxRetries: retries,
  });
  return {
    async ask(history, stream) {
      const request = {
        model: "command-a-03-2025",
        tools: [{ type: "function", function: WEATHER }],
        messages: [
          { role: "user", content: QUESTION },
          ...history.flatMap(({ message, calls }) => [
            message,
            ...calls.map(({ id, result }) => ({
              role: "tool",
              toolCallId: id,
              content: JSON.stringify(result),
            })),
          ]),
        ],
      };
      const message = stream
        ? await join(await client.chatStream(request))
        : messageOf(await client.chat(request));
      return {
        text: (message.content ?? []).map(({ text }) => text ?? "").join(""),
        calls: (message.toolCalls ?? []).map(({ id, function: call }) => ({
          id,
          name: call.name,
          input: JSON.parse(call.arguments),
        })),
        message,
      };
    },
  };
}

/** The SDK resolves, with the text in `error`, when a 200 does not parse. */
function messageOf({ message, error }) {
  if (error?.reason === "non-json") {
    throw new SyntaxError("The reply is not JSON");
  }
  return message;
}

async function join(events) {
  const message = { role: "assistant" };
  let ended = false;
  for await (const { type, index, delta } of events) {
    const { content, toolCalls, toolPlan } = delta?.message ?? {};
    if (type === "content-start") (message.content ??= [])[index] = content;
    if (type === "content-delta") {
      const block = message.content[index];
      block[block.type] += content[block.type];
    }
    if (type === "tool-plan-delta") {
      message.toolPlan = (message.toolPlan ?? "") + toolPlan;
    }
    if (type === "tool-call-start") (message.toolCalls ??= []).push(toolCalls);
    if (type === "tool-call-delta") {
      message.toolCalls.at(-1).function.arguments +=
        toolCalls.function.arguments;
    }
    ended = type === "message-end";
  }
  if (!ended) throw new Error("The stream ended without message-end");
  return message;
}
