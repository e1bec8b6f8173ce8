import type { Script } from "../fakes/mod.ts";

const TOOL_LOOP: Script = [
  { toolCalls: [{ name: "get_temperature", input: { city: "Madrid" } }] },
  "31",
];

/** What a fake model must say for each ready scenario to succeed. */
export const SCENARIO_SCRIPTS: Readonly<Record<string, Script>> = {
  "text": ["Paris"],
  "text-stream": ["Paris"],
  "tool-loop": TOOL_LOOP,
  "tool-loop-stream": TOOL_LOOP,
  "structured-output": [{ json: { name: "Ada", age: 36 } }],
  "thinking": [{ reasoning: "From 101 to 149 there are ten.", text: "10" }],
  "inline-image": ["Red"],
  "native-tool": [{
    nativeTools: [{
      name: "web_search",
      input: { query: "capital of Australia" },
      sources: [{ url: "https://example.com/canberra", title: "Canberra" }],
    }],
    text: "The capital is Canberra.",
  }],
  "file-life-cycle": [],
  "invalid-key": [{ error: { kind: "authentication" } }, "Paris"],
  "unknown-model": [{ error: { kind: "notFound" } }, "Paris"],
  "rate-limit": [{ error: { kind: "rateLimit", retryAfterMs: 1000 } }, "Paris"],
  "server-error": [
    { error: { kind: "server" } },
    { error: { kind: "overloaded" } },
    "Paris",
  ],
  "broken-stream": [
    { text: "The capital is Paris", fault: { type: "streamError" } },
    "Paris",
  ],
};
