import type { JsonObject } from "../json.ts";
import type { Target } from "../route.ts";
import type { ChatDialect } from "./dialect.ts";
import { ENVELOPES } from "./envelopes.ts";
import { header, hex, lower, mixed, uuid } from "./ids.ts";
import { AS_SIGNATURE, IN_CHUNKS, inDetails, inField } from "./reasoning.ts";
import {
  copiedUsage,
  encodeUsage,
  openaiUsage,
  readOnlyCache,
  totals,
} from "./usage.ts";

const role = "assistant";
const FINGERPRINT = { system_fingerprint: "fp_0a1b2c3d4e" };
const OPENING = { role, content: "" };
const NO_LOGPROBS = { logprobs: null };
const noLogprobs = (): JsonObject => NO_LOGPROBS;
const indexed = (index: number): JsonObject => ({ index });
const UNFILTERED = { contentFilter: "stop" };
const REASONING = inField("reasoning");
const REASONING_CONTENT = inField("reasoning_content");

/** Knows a provider's own SDK, or the AI SDK's package for it. */
function agent(pattern: RegExp): (target: Target) => boolean {
  return ({ headers }) => pattern.test(headers.get("user-agent") ?? "");
}

const usageAtFinish = (_: string, usage?: JsonObject): JsonObject => ({
  usage,
});

const OPENAI_FIELDS = { service_tier: "default", ...FINGERPRINT };

const openai: ChatDialect = {
  name: "openai",
  hosts: /(^|\.)api\.openai\.com$/,
  replyId: mixed("chatcmpl-", 29),
  callId: mixed("call_", 24),
  headers: header("x-request-id", hex("req_", 32)),
  usage: openaiUsage,
  reply: () => OPENAI_FIELDS,
  choice: noLogprobs,
  message: { role, content: null, refusal: null, annotations: [] },
  carries: ["annotations", "audio"],
  stream: {
    chunk: { ...OPENAI_FIELDS, obfuscation: "r3Hq" },
    choice: noLogprobs,
    opening: { ...OPENING, refusal: null },
    nullUsage: true,
  },
};

const SAFE = { filtered: false, severity: "safe" };
const UNDETECTED = { filtered: false, detected: false };
const HARMS = { hate: SAFE, self_harm: SAFE, sexual: SAFE, violence: SAFE };
const PASSED = {
  ...HARMS,
  protected_material_code: UNDETECTED,
  protected_material_text: UNDETECTED,
};
const FILTERED = { ...HARMS, hate: { filtered: true, severity: "high" } };
const PROMPT_FILTER = {
  prompt_filter_results: [{
    prompt_index: 0,
    content_filter_results: { ...HARMS, jailbreak: UNDETECTED },
  }],
};

function azureChoice(finish: string | null, judged = true): JsonObject {
  const results = judged ? PASSED : {};
  return {
    logprobs: null,
    content_filter_results: finish === "content_filter" ? FILTERED : results,
  };
}

const azure: ChatDialect = {
  ...openai,
  name: "azure",
  hosts: /\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$/,
  client: ({ url, headers }) =>
    url.pathname.includes("/openai/deployments/") ||
    headers.get("api-key") !== null,
  headers: (memory) => ({
    "apim-request-id": memory.uuid(),
    "x-request-id": memory.uuid(),
  }),
  usage: copiedUsage,
  reply: () => ({ ...PROMPT_FILTER, ...FINGERPRINT }),
  choice: azureChoice,
  stream: {
    ...openai.stream,
    prelude: {
      choices: [],
      created: 0,
      id: "",
      model: "",
      object: "",
      ...PROMPT_FILTER,
    },
    chunk: { ...FINGERPRINT, obfuscation: "r3Hq" },
    choice: azureChoice,
  },
};

const mistral: ChatDialect = {
  name: "mistral",
  hosts: /(^|\.)mistral\.ai$/,
  client: agent(/mistral/i),
  replyId: hex("", 32),
  callId: mixed("", 9),
  headers: header("mistral-correlation-id", uuid()),
  usage: (usage) => ({
    ...totals(usage),
    prompt_tokens_details: { cached_tokens: usage.cacheReadTokens ?? 0 },
  }),
  message: { role, content: "", tool_calls: null },
  call: indexed,
  reasoning: IN_CHUNKS,
  finishes: { contentFilter: "error", other: "error" },
  stream: {
    opening: OPENING,
    closing: { content: "" },
    ends: usageAtFinish,
    usageChunk: "never",
    wholeCalls: true,
  },
  envelope: "mistral",
};

const TIMES = {
  queue_time: 0.01,
  prompt_time: 0.01,
  completion_time: 0.02,
  total_time: 0.03,
};

/** Groq's id for the request behind a reply. */
const groqId = (id: string): string =>
  `req_${id.replaceAll("-", "").slice(-26)}`;

const groq: ChatDialect = {
  name: "groq",
  hosts: /(^|\.)groq\.com$/,
  client: agent(/groq/i),
  replyId: uuid("chatcmpl-"),
  callId: lower("", 9),
  headers: header("x-request-id", lower("req_", 26)),
  usage: (usage) => readOnlyCache(usage, { top: TIMES }),
  reply: (_, id) => ({
    usage_breakdown: null,
    ...FINGERPRINT,
    x_groq: { id: groqId(id), seed: 1 },
    service_tier: "on_demand",
  }),
  choice: noLogprobs,
  message: { role },
  reasoning: REASONING,
  carries: ["executed_tools"],
  finishes: UNFILTERED,
  stream: {
    chunk: FINGERPRINT,
    choice: noLogprobs,
    opening: OPENING,
    ends: (id, usage) => ({ x_groq: { id: groqId(id), usage }, usage }),
    wholeCalls: true,
  },
  envelope: ENVELOPES.groq,
};

const deepseek: ChatDialect = {
  name: "deepseek",
  hosts: /(^|\.)deepseek\.com$/,
  client: agent(/deepseek/i),
  replyId: uuid(),
  callId: mixed("call_00_", 24),
  headers: header("x-ds-trace-id", hex("", 32)),
  usage(usage) {
    const hit = usage.cacheReadTokens ?? 0;
    const top = {
      prompt_cache_hit_tokens: hit,
      prompt_cache_miss_tokens: usage.inputTokens - hit,
    };
    return readOnlyCache(usage, { top, input: {}, output: {} });
  },
  reply: () => FINGERPRINT,
  choice: noLogprobs,
  message: { role, content: "" },
  call: indexed,
  reasoning: REASONING_CONTENT,
  thinkers: /^deepseek-(reasoner|v4)/,
  finishes: { other: "insufficient_system_resource" },
  stream: {
    chunk: FINGERPRINT,
    choice: noLogprobs,
    delta: { content: null, reasoning_content: null },
    opening: { role, reasoning_content: "" },
    closing: { content: "" },
    ends: (_, usage) => usage ? { usage } : {},
    usageChunk: "never",
    nullUsage: true,
  },
  envelope: ENVELOPES.deepseek,
};

const OPENROUTER_USAGE = {
  top: {
    cost: 0,
    is_byok: false,
    cost_details: {
      upstream_inference_cost: null,
      upstream_inference_prompt_cost: 0,
      upstream_inference_completions_cost: 0,
    },
  },
  input: { audio_tokens: 0, video_tokens: 0 },
  output: { image_tokens: 0, audio_tokens: 0 },
};

function openrouterChoice(finish: string | null): JsonObject {
  return { logprobs: null, native_finish_reason: finish };
}

const openrouter: ChatDialect = {
  name: "openrouter",
  hosts: /(^|\.)openrouter\.ai$/,
  client: agent(/openrouter/i),
  replyId: (memory) => memory.id(`gen-${memory.nowSeconds}-`, 20),
  callId: openai.callId,
  usage: (usage) => encodeUsage(usage, OPENROUTER_USAGE),
  reply: () => ({ provider: "OpenAI", system_fingerprint: null }),
  choice: openrouterChoice,
  message: { role, content: null, refusal: null, reasoning: null },
  call: indexed,
  reasoning: inDetails("openrouter"),
  carries: ["annotations", "images"],
  quotes: true,
  stream: {
    chunk: { provider: "OpenAI" },
    choice: openrouterChoice,
    delta: OPENING,
    usageChunk: "always",
  },
  envelope: ENVELOPES.openrouter,
};

const together: ChatDialect = {
  name: "together",
  hosts: /(^|\.)together\.(xyz|ai)$/,
  client: agent(/together/i),
  replyId: (memory) =>
    memory.id("o", 6) + memory.id("-", 6) + hex("-", 16)(memory),
  callId: lower("call_", 24),
  headers: header("x-request-id", uuid()),
  usage: (usage) => ({
    ...totals(usage),
    cached_tokens: usage.cacheReadTokens,
    reasoning_tokens: usage.reasoningTokens,
  }),
  reply: () => ({ prompt: [] }),
  choice: () => ({ logprobs: null, seed: null }),
  message: { role, content: null, tool_calls: [] },
  call: indexed,
  reasoning: REASONING,
  finishes: UNFILTERED,
  stream: {
    choice: () => ({ text: "", logprobs: null }),
    delta: { token_id: null, ...OPENING, reasoning: null },
    opening: {},
    nullUsage: true,
  },
};

const cerebras: ChatDialect = {
  name: "cerebras",
  hosts: /(^|\.)cerebras\.ai$/,
  client: agent(/cerebras/i),
  replyId: uuid("chatcmpl-"),
  callId: hex("", 9),
  usage: (usage) => readOnlyCache(usage, { input: {} }),
  reply: ({ nowSeconds }) => ({
    ...FINGERPRINT,
    time_info: { ...TIMES, created: nowSeconds },
  }),
  message: { role },
  reasoning: REASONING,
  stream: {
    chunk: FINGERPRINT,
    opening: { role },
    ends: usageAtFinish,
    usageChunk: "never",
    wholeCalls: true,
  },
  envelope: ENVELOPES.cerebras,
};

/** What every compatible host has in common, and what an unknown one gets. */
const generic: ChatDialect = {
  name: "generic",
  replyId: openai.replyId,
  callId: openai.callId,
  usage: encodeUsage,
  message: { role, content: null },
  reasoning: REASONING_CONTENT,
  carries: ["annotations", "audio"],
  stream: { opening: OPENING },
};

/** A host that is as tolerant as an unknown one, with replies of its own. */
function compatible(
  name: string,
  hosts: RegExp,
  differences: Partial<ChatDialect>,
): ChatDialect {
  return { ...generic, name, hosts, carries: [], ...differences };
}

function nulls(...keys: string[]): JsonObject {
  return Object.fromEntries(keys.map((key) => [key, null]));
}

/** OpenAI first. `generic` has no hosts, so it takes those that are left. */
export const DIALECTS: readonly ChatDialect[] = [
  openai,
  azure,
  mistral,
  groq,
  deepseek,
  openrouter,
  together,
  cerebras,
  compatible("huggingface", /(^|\.)huggingface\.(co|cloud)$/, {
    client: agent(/huggingface|hf_hub/i),
    replyId: together.replyId,
    headers: together.headers,
    usage: copiedUsage,
    choice: noLogprobs,
    stream: { opening: { role }, usageChunk: "always", usage: totals },
    envelope: ENVELOPES.huggingface,
  }),
  compatible("google", /(generativelanguage|aiplatform)\.googleapis\.com$/, {
    replyId: mixed("", 22),
    callId: hex("function-call-", 19),
    usage: (usage) => ({
      ...totals(usage),
      completion_tokens: usage.outputTokens - (usage.reasoningTokens ?? 0),
    }),
    message: { role },
    reasoning: AS_SIGNATURE,
    signers: /gemini-[3-9]/,
    stream: { delta: { role }, wholeCalls: true },
    envelope: ENVELOPES.google,
  }),
  compatible("ollama", /(^|\.)ollama\.com$/, {
    client: ({ url }) => url.port === "11434",
    replyId: (memory) => memory.id("chatcmpl-", 3, "123456789"),
    callId: lower("call_", 8),
    usage: totals,
    reply: () => ({ system_fingerprint: "fp_ollama" }),
    message: OPENING,
    reasoning: REASONING,
    finishes: UNFILTERED,
    stream: {
      chunk: { system_fingerprint: "fp_ollama" },
      delta: OPENING,
      wholeCalls: true,
    },
  }),
  compatible("zai", /(^|\.)(z\.ai|bigmodel\.cn)$/, {
    replyId: hex("20260101000000", 16),
    usage: (usage) => readOnlyCache(usage, { input: {}, output: {} }),
    reply: (_, id) => ({ request_id: id }),
    message: OPENING,
    finishes: { contentFilter: "sensitive" },
    stream: {
      delta: { role },
      closing: { content: "" },
      ends: usageAtFinish,
      usageChunk: "never",
      wholeCalls: true,
    },
  }),
  compatible("cohere", /(^|\.)cohere\.(ai|com)$/, {
    replyId: uuid(),
    callId: lower("call_", 12),
    usage: copiedUsage,
    choice: noLogprobs,
    stream: { choice: noLogprobs, opening: OPENING, nullUsage: true },
  }),
  compatible(
    "bedrock",
    /^bedrock-(mantle|runtime)\..+\.(aws|amazonaws\.com)$/,
    {
      replyId: uuid("chatcmpl-"),
      callId: hex("chatcmpl-tool-", 16),
      headers: header("x-request-id", lower("req_", 52)),
      usage: totals,
      reply: () => ({ service_tier: "default" }),
      choice: noLogprobs,
      message: { role, content: null, refusal: null },
      reasoning: REASONING,
      stream: {
        chunk: { service_tier: "default" },
        choice: () => ({ obfuscation: "r3Hq" }),
        opening: OPENING,
        omitsDone: true,
      },
    },
  ),
  compatible("crusoe", /\.crusoecloud\.com$/, {
    replyId: hex("chatcmpl-", 16),
    callId: hex("chatcmpl-tool-", 16),
    usage: (usage) =>
      readOnlyCache(usage, { input: nulls("multimodal_tokens"), output: {} }),
    reply: () =>
      nulls(
        "service_tier",
        "system_fingerprint",
        "prompt_logprobs",
        "prompt_token_ids",
        "prompt_text",
        "kv_transfer_params",
        "metrics",
      ),
    choice: () =>
      nulls("logprobs", "stop_reason", "token_ids", "routed_experts"),
    message: {
      role,
      ...nulls(
        "content",
        "refusal",
        "annotations",
        "audio",
        "function_call",
        "reasoning",
      ),
    },
    reasoning: REASONING,
    stream: {
      choice: (finish) =>
        finish === null
          ? nulls("logprobs", "token_ids")
          : nulls("logprobs", "token_ids", "stop_reason"),
      opening: OPENING,
      ends: (_, usage) => usage ? {} : nulls("prompt_token_ids", "prompt_text"),
      last: { system_fingerprint: "vllm-0.24.0" },
      usage: (usage) => readOnlyCache(usage, { input: {} }),
    },
  }),
  compatible("doubleword", /(^|\.)doubleword\.ai$/, {
    replyId: uuid("resp_"),
    callId: hex("call_", 24),
    headers: together.headers,
    usage: (usage) =>
      readOnlyCache(usage, {
        input: {},
        output: nulls(
          "audio_tokens",
          "accepted_prediction_tokens",
          "rejected_prediction_tokens",
        ),
        top: {
          cache_creation: {
            ephemeral_1h_input_tokens: 0,
            ephemeral_24h_input_tokens: 0,
            ephemeral_5m_input_tokens: usage.cacheWriteTokens ?? 0,
          },
          cache_creation_input_tokens: usage.cacheWriteTokens ?? 0,
          cache_read_input_tokens: usage.cacheReadTokens ?? 0,
        },
      }),
    message: { role },
    // It never names the role, which the stream helper of `openai` insists on.
    stream: {},
  }),
  compatible("heroku", /\.inference\.heroku\.com$/, {
    replyId: hex("chatcmpl-", 21),
    usage: totals,
    reply: () => ({ system_fingerprint: "heroku-inf-0a1b2c3" }),
    message: { ...OPENING, refusal: null },
    reasoning: undefined,
  }),
  // Its server writes every field, with a blank where it has no value.
  compatible("snowflake", /\.snowflakecomputing\.com$/, {
    callId: mixed("toolu_bdrk_01", 22),
    usage: copiedUsage,
    reply: () => ({ id: "", service_tier: "", system_fingerprint: "" }),
    choice: () => ({
      logprobs: nulls("content", "refusal"),
      finish_reason: "",
    }),
    message: {
      ...OPENING,
      refusal: "",
      annotations: null,
      audio: { id: "", data: "", expires_at: 0, transcript: "" },
      function_call: { name: "", arguments: "" },
      tool_calls: null,
    },
    call: () => ({ custom: { name: "", input: "" } }),
    reasoning: inDetails("snowflake"),
  }),
  generic,
];
