import OpenAI, { AzureOpenAI } from "openai";
import { QUESTION, WEATHER } from "./tool_loop.ts";

const model = "gpt-4o";

const openai = ({ fetch, url, retries }) =>
  new OpenAI({
    fetch,
    baseURL: `${url ?? "https://api.openai.com"}/v1`,
    apiKey: "unused",
    maxRetries: retries,
  });

const azure = ({ fetch, url, retries }) =>
  new AzureOpenAI({
    fetch,
    baseURL: `${url ?? "https://example.openai.azure.com"}/openai`,
    apiKey: "unused",
    apiVersion: "2025-04-01-preview",
    maxRetries: retries,
  });

export const openaiChat = (options) => chat(openai(options));
export const openaiResponses = (options) => responses(openai(options));
export const azureChat = (options) => chat(azure(options));
export const azureResponses = (options) => responses(azure(options));

const chat = ({ chat: { completions } }) => ({
  async ask(history, stream) {
    const request = {
      model,
      tools: [{ type: "function", function: WEATHER }],
      messages: [
        { role: "user", content: QUESTION },
        ...history.flatMap(({ message, calls }) => [
          message,
          ...calls.map(({ id, result }) => ({
            role: "tool",
            tool_call_id: id,
            content: JSON.stringify(result),
          })),
        ]),
      ],
    };
    const { choices: [{ message }] } =
      await (stream
        ? completions.stream(request).finalChatCompletion()
        : completions.create(request));
    const calls = (message.tool_calls ?? []).map(({ id, function: call }) => (
      { id, name: call.name, input: JSON.parse(call.arguments) }
    ));
    return { text: message.content, calls, message };
  },
});

const responses = (client) => ({
  async ask(history, stream) {
    const request = {
      model,
      tools: [{ type: "function", strict: true, ...WEATHER }],
      input: [
        { role: "user", content: QUESTION },
        ...history.flatMap(({ message, calls }) => [
          ...message,
          ...calls.map(({ id, result }) => ({
            type: "function_call_output",
            call_id: id,
            output: JSON.stringify(result),
          })),
        ]),
      ],
    };
    const { output } =
      await (stream
        ? client.responses.stream(request).finalResponse()
        : client.responses.create(request));
    const text = output.filter(({ type }) => type === "message")
      .flatMap(({ content }) => content).map(({ text }) => text).join("");
    const calls = output.filter(({ type }) => type === "function_call").map((
      call,
    ) => (
      { id: call.call_id, name: call.name, input: JSON.parse(call.arguments) }
    ));
    // The stream helper adds fields of its own, which the API does not take.
    const message = JSON.parse(
      JSON.stringify(output),
      (key, value) => /^parsed(_arguments)?$/.test(key) ? undefined : value,
    );
    return { text, calls, message };
  },
});
