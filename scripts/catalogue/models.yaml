# The model catalogue. Each fact is [value, source]; leave out what is unknown.
# After a change: deno run -A scripts/catalogue.ts
sources:
  prices: "@pydantic/genai-prices 0.1.13"
  openai: "@langchain/openai 1.8.5"
  anthropic: "@langchain/anthropic 1.6.6"
  google: "@langchain/google-genai 2.3.7"
  groq: "@langchain/groq 1.3.1"
  deepseek: "@langchain/deepseek 1.1.13"
models:
  - provider: anthropic
    id: claude-haiku-4-5
    aliases: [[claude-haiku-4-5-20251001], prices]
    contextTokens: [200000, anthropic]
    outputTokens: [64000, anthropic]
    tools: [true, anthropic]
    thinking: [true, anthropic]
    images: [true, anthropic]
  - provider: anthropic
    id: claude-sonnet-4-6
    contextTokens: [1000000, anthropic]
    outputTokens: [128000, anthropic]
    tools: [true, anthropic]
    thinking: [true, anthropic]
    images: [true, anthropic]
  - provider: deepseek
    id: deepseek-v4-flash
    contextTokens: [1000000, deepseek]
    outputTokens: [384000, deepseek]
    tools: [true, deepseek]
    thinking: [true, deepseek]
    images: [false, deepseek]
  - provider: google
    id: gemini-2.5-flash
    contextTokens: [1048576, google]
    outputTokens: [65536, google]
    tools: [true, google]
    structuredOutput: [true, google]
    thinking: [true, google]
    images: [true, google]
  - provider: google
    id: gemini-3-flash-preview
    contextTokens: [1048576, google]
    outputTokens: [65536, google]
    tools: [true, google]
    structuredOutput: [true, google]
    thinking: [true, google]
    images: [true, google]
  - provider: groq
    id: llama-3.3-70b-versatile
    contextTokens: [131072, groq]
    outputTokens: [32768, groq]
    tools: [true, groq]
    structuredOutput: [false, groq]
    thinking: [false, groq]
    images: [false, groq]
  - provider: groq
    id: openai/gpt-oss-120b
    contextTokens: [131072, groq]
    outputTokens: [65536, groq]
    tools: [true, groq]
    structuredOutput: [true, groq]
    thinking: [true, groq]
    images: [false, groq]
  - provider: openai
    id: gpt-4.1-mini
    aliases: [[gpt-4.1-mini-2025-04-14], prices]
    contextTokens: [1047576, openai]
    outputTokens: [32768, openai]
    tools: [true, openai]
    structuredOutput: [true, openai]
    thinking: [false, openai]
    images: [true, openai]
  - provider: openai
    id: gpt-4o-mini
    aliases: [[gpt-4o-mini-2024-07-18], prices]
    contextTokens: [128000, openai]
    outputTokens: [16384, openai]
    tools: [true, openai]
    structuredOutput: [true, openai]
    thinking: [false, openai]
    images: [true, openai]
  - provider: openai
    id: gpt-5-mini
    aliases: [[gpt-5-mini-2025-08-07], prices]
    contextTokens: [400000, openai]
    outputTokens: [128000, openai]
    tools: [true, openai]
    structuredOutput: [true, openai]
    thinking: [true, openai]
    images: [true, openai]
