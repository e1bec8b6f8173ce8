import type { AdapterEvent, AdapterReply } from "@rehearse/kit/tck";
import { AdapterError } from "./adapter_error.ts";
import { readSse } from "./sse.ts";

interface Message {
  content?: string;
  reasoning_content?: string;
  tool_calls?: {
    index?: number;
    id?: string;
    function: { name?: string; arguments?: string };
  }[];
}

interface Completion {
  error?: object;
  choices?: { message?: Message; delta?: Message; finish_reason?: string }[];
  usage?: {
    prompt_tokens: number;
    completion_tokens: number;
    prompt_tokens_details?: { cached_tokens: number };
    completion_tokens_details?: { reasoning_tokens: number };
  };
}

interface Call {
  type: "toolCall";
  id: string;
  name: string;
  arguments: string;
}

const FINISHES: Record<string, AdapterReply["finish"]> = {
  stop: "stop",
  length: "length",
  tool_calls: "toolCalls",
  content_filter: "contentFilter",
};

/** Joins chunks into a reply. A buffered completion is one chunk. */
class Assembly {
  #text = "";
  #thought = "";
  #calls: Call[] = [];
  #open = new Map<number | undefined, Call>();
  #finish?: string;
  #usage?: Completion["usage"];

  /** Takes a chunk's JSON, and gives its text. */
  add(json: string): string {
    const chunk: Completion = JSON.parse(json);
    if (chunk.error) {
      const fields = { retryable: true, preview: json };
      throw new AdapterError("The provider failed the reply", fields);
    }
    const choice = chunk.choices?.[0];
    const delta = choice?.delta ?? choice?.message ?? {};
    this.#usage = chunk.usage ?? this.#usage;
    this.#finish = choice?.finish_reason ?? this.#finish;
    this.#thought += delta.reasoning_content ?? "";
    this.#text += delta.content ?? "";
    for (const { index, id, function: piece } of delta.tool_calls ?? []) {
      // Some hosts give every call the same index, or none.
      if (id && id !== this.#open.get(index)?.id) {
        const call: Call = {
          type: "toolCall",
          id,
          name: piece.name!,
          arguments: "",
        };
        this.#open.set(index, call);
        this.#calls.push(call);
      }
      this.#open.get(index)!.arguments += piece.arguments ?? "";
    }
    return delta.content ?? "";
  }

  end(): AdapterReply {
    if (!this.#finish) throw new AdapterError("The reply is incomplete");
    const parts: AdapterReply["parts"] = [];
    if (this.#thought) parts.push({ type: "reasoning", text: this.#thought });
    if (this.#text) parts.push({ type: "text", text: this.#text });
    for (const call of this.#calls) {
      parts.push({ ...call, arguments: call.arguments || "{}" });
    }
    const usage = this.#usage;
    return {
      parts,
      finish: FINISHES[this.#finish] ?? "other",
      usage: usage && {
        inputTokens: usage.prompt_tokens,
        outputTokens: usage.completion_tokens,
        cacheReadTokens: usage.prompt_tokens_details?.cached_tokens,
        reasoningTokens: usage.completion_tokens_details?.reasoning_tokens,
      },
    };
  }
}

/** Reads a Chat Completions response, of which the last event is the reply. */
export async function* readChat(
  response: Response,
  chunks: AsyncIterable<Uint8Array>,
  stream: boolean,
): AsyncGenerator<AdapterEvent> {
  const assembly = new Assembly();
  if (stream) {
    for await (const data of readSse(chunks)) {
      if (data === "[DONE]") break;
      const text = assembly.add(data);
      if (text) yield { type: "text", text };
    }
  } else assembly.add(await response.text());
  yield { type: "done", reply: assembly.end() };
}
