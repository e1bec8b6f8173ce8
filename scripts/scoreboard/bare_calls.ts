// Each SDK called as its own documentation shows, with nothing of the kit's.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { ChatAnthropic } from "@langchain/anthropic";
import { ChatOpenAI } from "@langchain/openai";
import OpenAI from "openai";
import { ANTHROPIC_URL, GOOGLE_URL, OPENAI_URL, type Sdk } from "./subjects.ts";

/** One call. Only `fetch` is needed. */
export interface Ask {
  fetch(input: string | URL | Request, init?: RequestInit): Promise<Response>;
  stream?: boolean;
  /** Whether to leave the stream at its first text. */
  leave?: boolean;
  apiKey?: string;
  maxRetries?: number;
  timeout?: number;
  signal?: AbortSignal;
  headers?: Record<string, string>;
  extraBody?: unknown;
  settings?: object;
}

type Caller = (
  ask: Ask & { apiKey: string; maxRetries: number },
) => Promise<unknown>;

const messages = [{ role: "user" as const, content: "Hi" }];

async function drain<T>(
  stream: AsyncIterable<T>,
  leave?: boolean,
): Promise<T[]> {
  const items: T[] = [];
  for await (const item of stream) {
    // The AI SDK sends its errors as parts.
    if ((item as { type?: string }).type === "error") {
      throw (item as { error: unknown }).error;
    }
    items.push(item);
    if (leave && JSON.stringify(item).includes("Hello")) break;
  }
  return items;
}

function aiSdk(
  create:
    | typeof createOpenAI
    | typeof createAnthropic
    | typeof createGoogleGenerativeAI,
  baseURL: string,
  id: string,
): Caller {
  return async (
    { fetch, apiKey, stream, leave, signal, timeout, headers, settings },
  ) => {
    const model = create({ fetch, apiKey, baseURL })(id);
    const options: Parameters<typeof model.doStream>[0] = {
      prompt: [{ role: "user", content: [{ type: "text", text: "Hi" }] }],
      abortSignal: timeout ? AbortSignal.timeout(timeout) : signal,
      headers,
      ...settings,
    };
    return stream
      ? drain((await model.doStream(options)).stream, leave)
      : model.doGenerate(options);
  };
}

function langChain(
  create: (ask: Parameters<Caller>[0]) => ChatOpenAI | ChatAnthropic,
): Caller {
  return async (ask) => {
    const { stream, leave, signal, timeout, headers } = ask;
    const [model, options] = [create(ask) as ChatAnthropic, {
      signal,
      timeout,
      headers,
    }];
    if (!stream) return model.invoke("Hi", options);
    const [first, ...rest] = await drain(
      await model.stream("Hi", options),
      leave,
    );
    return rest.reduce((whole, chunk) => whole.concat(chunk), first);
  };
}

const CALLERS: Record<Sdk, Caller> = {
  async "openai"(
    {
      fetch,
      apiKey,
      maxRetries,
      timeout,
      stream,
      leave,
      signal,
      headers,
      settings,
    },
  ) {
    const { completions } =
      new OpenAI({ fetch, apiKey, maxRetries, timeout, baseURL: OPENAI_URL })
        .chat;
    const body = { model: "gpt-4o", messages, ...settings };
    if (!stream) return completions.create(body, { signal, headers });
    const helper = completions.stream(body, { signal, headers });
    await drain(helper, leave);
    return leave || helper.finalChatCompletion();
  },
  async "@anthropic-ai/sdk"(
    { fetch, apiKey, maxRetries, timeout, stream, leave, signal, headers },
  ) {
    const client = new Anthropic({
      fetch,
      apiKey,
      maxRetries,
      timeout,
      authToken: null,
      baseURL: ANTHROPIC_URL,
    });
    const body = { model: "claude-sonnet-4-6", max_tokens: 16, messages };
    if (!stream) return client.messages.create(body, { signal, headers });
    const helper = client.messages.stream(body, { signal, headers });
    await drain(helper, leave);
    return leave || helper.finalMessage();
  },
  async "@google/genai"(
    {
      fetch,
      apiKey,
      maxRetries,
      timeout,
      stream,
      leave,
      signal,
      headers,
      ...ask
    },
  ) {
    const retryOptions = maxRetries ? { attempts: maxRetries + 1 } : undefined;
    const extraBody = ask.extraBody as Record<string, unknown>;
    const httpOptions = {
      fetch,
      timeout,
      headers,
      extraBody,
      retryOptions,
      baseUrl: GOOGLE_URL,
    };
    const { models } = new GoogleGenAI({
      apiKey,
      vertexai: false,
      httpOptions,
    });
    const config = { abortSignal: signal, ...ask.settings };
    const body = { model: "gemini-3-flash-preview", contents: "Hi", config };
    return stream
      ? drain(await models.generateContentStream(body), leave)
      : models.generateContent(body);
  },
  "@ai-sdk/openai": aiSdk(createOpenAI, OPENAI_URL, "gpt-4o"),
  "@ai-sdk/anthropic": aiSdk(
    createAnthropic,
    `${ANTHROPIC_URL}/v1`,
    "claude-sonnet-4-6",
  ),
  "@ai-sdk/google": aiSdk(
    createGoogleGenerativeAI,
    `${GOOGLE_URL}/v1beta`,
    "gemini-3-flash-preview",
  ),
  "@langchain/openai": langChain(({ fetch, apiKey, maxRetries, settings }) =>
    new ChatOpenAI({
      apiKey,
      maxRetries,
      ...settings,
      model: "gpt-4o",
      configuration: { fetch, baseURL: OPENAI_URL },
    })
  ),
  "@langchain/anthropic": langChain(({ fetch, apiKey, maxRetries }) =>
    new ChatAnthropic({
      apiKey,
      maxRetries,
      model: "claude-sonnet-4-6",
      anthropicApiUrl: ANTHROPIC_URL,
      clientOptions: { fetch },
    })
  ),
};

/** What a call came to. */
export interface Outcome {
  /** What the SDK returned, as JSON; absent if it threw. */
  json?: string;
  error?: Error & { isRetryable?: boolean };
  /** What it sent. */
  requests: Request[];
}

/** Calls an SDK. As with the real `fetch`, a bad header or an abort is refused. */
export async function call(sdk: Sdk, ask: Ask): Promise<Outcome> {
  const requests: Request[] = [];
  const fetch: Ask["fetch"] = async (input, init) => {
    init?.signal?.throwIfAborted();
    requests.push(new Request(input, { ...init, signal: null }));
    return await ask.fetch(input, init);
  };
  try {
    const result = await CALLERS[sdk]({
      apiKey: "dummy-key",
      maxRetries: 0,
      ...ask,
      fetch,
    });
    return { json: JSON.stringify(result ?? null), requests };
  } catch (error) {
    return { error: error as Error, requests };
  }
}
