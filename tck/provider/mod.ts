/**
 * The contract of a model adapter, with bridges for the AI SDK and LangChain.
 *
 * @module
 */
export type {
  AdapterContext,
  AdapterEvent,
  AdapterReply,
  AdapterRequest,
  ProviderAdapter,
  ProviderCapability,
} from "./adapter.ts";
export {
  type AiSdkHarness,
  aiSdkHarness,
  type AiSdkModel,
} from "./bridges/ai_sdk.ts";
export {
  type LangChainContext,
  type LangChainHarness,
  langChainHarness,
  type LangChainModel,
} from "./bridges/langchain.ts";
export type {
  ErrorReport,
  LiveProvider,
  PortableSetting,
  ProviderBodies,
  ProviderHarness,
  ProviderOption,
  ProviderPolicy,
} from "./harness.ts";
export { providerContract } from "./provider_contract.ts";
