import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { ChatAnthropic } from "@langchain/anthropic";
import { ChatOpenAI } from "@langchain/openai";
import {
  aiSdkHarness,
  langChainHarness,
  type ProviderCapability,
  type ProviderHarness,
} from "@rehearse/kit/tck";
import { anthropic, google, openai } from "./official_sdks.ts";

// Named here, so that no variable in the environment changes a result.
export const OPENAI_URL = "https://api.openai.com/v1";
export const ANTHROPIC_URL = "https://api.anthropic.com";
export const GOOGLE_URL = "https://generativelanguage.googleapis.com";

const BASIC: ProviderCapability[] = [
  "stream",
  "tools",
  "vision",
  "structuredOutput",
  "timeout",
];

function official(
  id: string,
  protocol: ProviderHarness["protocol"],
  build: typeof openai,
  ...more: ProviderCapability[]
): ProviderHarness {
  const capabilities: ProviderCapability[] = [
    ...BASIC,
    "retries",
    "headers",
    ...more,
  ];
  return {
    id,
    protocol,
    capabilities,
    create: (context) => ({ id, capabilities, ...build(context) }),
  };
}

/** Each SDK on the scoreboard, by its package. */
export const SUBJECTS = {
  "openai": official("openai", "openai-chat", openai),
  "@anthropic-ai/sdk": official(
    "anthropic",
    "anthropic-messages",
    anthropic,
    "reasoning",
  ),
  "@google/genai": official(
    "google",
    "gemini",
    google,
    "reasoning",
    "extraBody",
  ),
  "@ai-sdk/openai": aiSdkHarness({
    id: "openai.responses",
    protocol: "openai-responses",
    capabilities: [...BASIC, "reasoning", "headers"],
    providerOptions: {
      parallelToolCalls: {
        options: { openai: { parallelToolCalls: false } },
        body: { parallel_tool_calls: false },
      },
    },
    model: ({ fetch, apiKey, reasoning }) =>
      createOpenAI({ fetch, apiKey, baseURL: OPENAI_URL })(
        reasoning ? "gpt-5" : "gpt-4o",
      ),
  }),
  "@ai-sdk/anthropic": aiSdkHarness({
    id: "anthropic.messages",
    protocol: "anthropic-messages",
    capabilities: [...BASIC, "reasoning", "headers"],
    model: ({ fetch, apiKey }) =>
      createAnthropic({ fetch, apiKey, baseURL: `${ANTHROPIC_URL}/v1` })(
        "claude-sonnet-4-6",
      ),
  }),
  "@ai-sdk/google": aiSdkHarness({
    id: "google.generative-ai",
    protocol: "gemini",
    capabilities: [...BASIC, "reasoning", "headers"],
    model: ({ fetch, apiKey }) =>
      createGoogleGenerativeAI({
        fetch,
        apiKey,
        baseURL: `${GOOGLE_URL}/v1beta`,
      })("gemini-3-flash-preview"),
  }),
  "@langchain/openai": langChainHarness({
    id: "openai",
    protocol: "openai-chat",
    capabilities: [...BASIC, "retries"],
    model: ({ fetch, fields }) =>
      new ChatOpenAI({
        ...fields,
        model: "gpt-4o",
        configuration: { fetch, baseURL: OPENAI_URL },
      }),
  }),
  "@langchain/anthropic": langChainHarness({
    id: "anthropic",
    protocol: "anthropic-messages",
    capabilities: [...BASIC, "reasoning", "retries", "headers"],
    model: ({ fetch, fields, reasoning }) =>
      new ChatAnthropic({
        ...fields,
        ...reasoning && { thinking: { type: "enabled", budget_tokens: 1024 } },
        model: "claude-sonnet-4-6",
        anthropicApiUrl: ANTHROPIC_URL,
        clientOptions: { fetch },
      }),
  }),
} satisfies Record<string, ProviderHarness>;

/** The package of an SDK on the scoreboard. */
export type Sdk = keyof typeof SUBJECTS;
