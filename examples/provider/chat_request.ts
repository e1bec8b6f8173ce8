import type { AdapterRequest } from "@rehearse/kit/tck";

/** The body of a Chat Completions request. */
export function encodeChat(request: AdapterRequest, stream: boolean): object {
  const { turns, tools, settings } = request;
  const { toolChoice: choice, output } = settings;
  const options = request.providerOptions as { user?: string } | undefined;
  return {
    model: "example-1",
    messages: turns.flatMap(toMessages),
    tools: tools.length === 0 ? undefined : tools.map((tool) => ({
      type: "function",
      function: {
        name: tool.name,
        description: tool.description,
        parameters: tool.schema,
      },
    })),
    temperature: settings.temperature,
    top_p: settings.topP,
    top_k: settings.topK,
    max_tokens: settings.maxOutputTokens,
    stop: settings.stop,
    seed: settings.seed,
    presence_penalty: settings.presencePenalty,
    frequency_penalty: settings.frequencyPenalty,
    parallel_tool_calls: settings.parallelToolCalls,
    tool_choice: typeof choice === "object"
      ? { type: "function", function: choice }
      : choice,
    response_format: output && { type: "json_schema", json_schema: output },
    reasoning_effort: settings.reasoning?.effort,
    user: options?.user,
    stream,
    stream_options: stream ? { include_usage: true } : undefined,
  };
}

function toMessages({ role, parts }: AdapterRequest["turns"][0]): object[] {
  const content: object[] = [];
  const calls: object[] = [];
  const results: object[] = [];
  let thought: string | undefined;
  for (const part of parts) {
    if (part.type === "text") content.push({ type: "text", text: part.text });
    if (part.type === "reasoning") thought = part.text;
    if (part.type === "media") {
      const url = `data:${part.mediaType};base64,${part.data}`;
      content.push({ type: "image_url", image_url: { url } });
    }
    if (part.type === "toolCall") {
      const { id, name, arguments: text } = part;
      calls.push({ id, type: "function", function: { name, arguments: text } });
    }
    if (part.type === "toolResult") {
      results.push({ role, tool_call_id: part.id, content: part.text });
    }
  }
  return role === "tool" ? results : [{
    role,
    content: content.length > 0 ? content : undefined,
    reasoning_content: thought,
    tool_calls: calls.length > 0 ? calls : undefined,
  }];
}
