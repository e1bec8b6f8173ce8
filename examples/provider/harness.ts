import type { ProviderHarness } from "@rehearse/kit/tck";
import { referenceAdapter } from "./adapter.ts";

/** All that the provider contract needs to know of the reference adapter. */
export const harness: ProviderHarness = {
  id: "reference",
  protocol: "openai-chat",
  capabilities: [
    "stream",
    "tools",
    "vision",
    "structuredOutput",
    "reasoning",
    "retries",
    "timeout",
    "headers",
    "extraBody",
  ],
  providerOptions: { user: { options: { user: "u1" }, body: { user: "u1" } } },
  create: referenceAdapter,
};
