import {
  BedrockRuntimeClient,
  ConverseCommand,
  ConverseStreamCommand,
} from "@aws-sdk/client-bedrock-runtime";
import { FetchHttpHandler } from "@smithy/fetch-http-handler";
import { QUESTION, WEATHER } from "./tool_loop.ts";

export function bedrock({ fetch, url, retries }) {
  // All is stated, so that the SDK looks for nothing on this machine or beyond.
  const client = new BedrockRuntimeClient({
    region: "us-east-1",
    endpoint: url ?? "https://bedrock-runtime.us-east-1.amazonaws.com",
    credentials: { accessKeyId: "unused", secretAccessKey: "unused" },
    authSchemePreference: ["sigv4"],
    defaultsMode: "standard",
    retryMode: "standard",
    maxAttempts: retries + 1,
    // Over a socket it keeps its default handler, which speaks HTTP/2.
    ...fetch &&
      { requestHandler: new FetchHttpHandler({ customFetch: fetch }) },
  });
  const { parameters, ...tool } = WEATHER;
  return {
    async ask(history, stream) {
      const request = {
        modelId: "us.amazon.nova-pro-v1:0",
        toolConfig: {
          tools: [{ toolSpec: { ...tool, inputSchema: { json: parameters } } }],
        },
        messages: [
          { role: "user", content: [{ text: QUESTION }] },
          ...history.flatMap(({ message, calls }) => [message, {
            role: "user",
            content: calls.map(({ id, result }) => ({
              toolResult: { toolUseId: id, content: [{ json: result }] },
            })),
          }]),
        ],
      };
      const message = stream
        ? await join(
          (await client.send(new ConverseStreamCommand(request))).stream,
        )
        : (await client.send(new ConverseCommand(request))).output.message;
      return {
        text: message.content.map(({ text }) => text ?? "").join(""),
        calls: message.content.flatMap(({ toolUse }) => toolUse ?? [])
          .map(({ toolUseId, name, input }) => ({
            id: toolUseId,
            name,
            input,
          })),
        message,
      };
    },
    close: () => client.destroy(),
  };
}

async function join(events) {
  const content = [];
  let stopped = false;
  for await (const event of events) {
    const [[type, { contentBlockIndex: index, start, delta }]] = Object.entries(
      event,
    );
    if (start) content[index] = { toolUse: { ...start.toolUse, input: "" } };
    if (delta?.toolUse) content[index].toolUse.input += delta.toolUse.input;
    if (delta?.text) (content[index] ??= { text: "" }).text += delta.text;
    const toolUse = type === "contentBlockStop" && content[index]?.toolUse;
    if (toolUse) toolUse.input = JSON.parse(toolUse.input || "{}");
    stopped ||= type === "messageStop";
  }
  if (!stopped) throw new Error("The stream ended without messageStop");
  return { role: "assistant", content: content.filter(Boolean) };
}
