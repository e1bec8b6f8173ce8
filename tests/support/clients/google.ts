import { GoogleGenAI } from "@google/genai";
import { QUESTION, WEATHER } from "./tool_loop.ts";

export function google({ fetch, url, retries }) {
  const { models } = new GoogleGenAI({
    apiKey: "unused",
    vertexai: false,
    httpOptions: {
      fetch,
      baseUrl: url ?? "https://generativelanguage.googleapis.com",
      retryOptions: {
        attempts: retries + 1,
        initialDelay: 0.001,
        maxDelay: 0.001,
      },
    },
  });
  const { parameters, ...tool } = WEATHER;
  const functionDeclarations = [{ ...tool, parametersJsonSchema: parameters }];
  return {
    async ask(history, stream) {
      const request = {
        model: "gemini-2.5-flash",
        config: { tools: [{ functionDeclarations }] },
        contents: [
          { role: "user", parts: [{ text: QUESTION }] },
          ...history.flatMap(({ message, calls }) => [message, {
            role: "user",
            parts: calls.map(({ id, name, result }) => ({
              functionResponse: { id, name, response: result },
            })),
          }]),
        ],
      };
      const chunks = stream
        ? await Array.fromAsync(await models.generateContentStream(request))
        : [await models.generateContent(request)];
      const parts = chunks.flatMap(({ candidates }) =>
        candidates[0].content?.parts ?? []
      );
      return {
        text: parts.filter(({ thought }) => !thought).map(({ text }) =>
          text ?? ""
        ).join(""),
        calls: chunks.flatMap(({ functionCalls }) => functionCalls ?? [])
          .map(({ id, name, args }) => ({ id, name, input: args })),
        message: { role: "model", parts },
      };
    },
  };
}
