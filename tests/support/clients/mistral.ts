import { HTTPClient, Mistral } from "@mistralai/mistralai";
import { QUESTION, WEATHER } from "./tool_loop.ts";

const model = "mistral-large-latest";
const tools = [{ type: "function", function: WEATHER }];

const connect = ({ fetch = globalThis.fetch, url }) =>
  new Mistral({
    httpClient: new HTTPClient({ fetcher: fetch }),
    serverURL: url ?? "https://api.mistral.ai",
    apiKey: "unused",
  });

const textOf = (pieces) =>
  pieces.flatMap(({ content }) => content ?? [])
    .map((chunk) => typeof chunk === "string" ? chunk : chunk.text ?? "").join(
      "",
    );

export function mistralChat({ retries, ...target }) {
  const { chat } = connect(target);
  return {
    async ask(history, stream) {
      const request = {
        model,
        tools,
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
      const text = textOf(pieces);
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

/** The provider holds the history, so each request carries only what is new. */
export function mistralConversations({ retries, ...target }) {
  const { conversations } = connect(target).beta;
  const send = (round, stream) => {
    if (round === undefined) {
      return conversations[stream ? "startStream" : "start"]({
        model,
        tools,
        inputs: QUESTION,
      });
    }
    const inputs = round.calls.map(({ id, result }) => ({
      type: "function.result",
      toolCallId: id,
      result: JSON.stringify(result),
    }));
    const conversationId = round.message;
    return stream
      ? conversations.appendStream({
        conversationId,
        conversationAppendStreamRequest: { inputs },
      })
      : conversations.append({
        conversationId,
        conversationAppendRequest: { inputs },
      });
  };
  return {
    async ask(history, stream) {
      const response = await retry(retries, () => send(history.at(-1), stream));
      const pieces = stream
        ? (await Array.fromAsync(response)).map(({ data }) => data)
        : [response, ...response.outputs];
      const calls = Map.groupBy(
        pieces.filter(({ toolCallId }) => toolCallId),
        ({ toolCallId }) => toolCallId,
      );
      return {
        text: textOf(pieces),
        calls: [...calls].map(([id, parts]) => ({
          id,
          name: parts[0].name,
          input: JSON.parse(parts.map((part) => part.arguments).join("")),
        })),
        message: pieces[0].conversationId,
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
