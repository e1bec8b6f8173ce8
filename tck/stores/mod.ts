/**
 * Contract kits for the stores of durable agents.
 *
 * @module
 */
export {
  type AgentsSession,
  agentsSessionContract,
} from "./frameworks/agents_session.ts";
export type { ConversationOpener } from "./frameworks/history_contract.ts";
export {
  type LangChainHistory,
  langChainHistoryContract,
  type LangChainMessages,
} from "./frameworks/langchain_history.ts";
export {
  type LangGraphSaver,
  langGraphSaverContract,
} from "./frameworks/langgraph_saver.ts";
export type { StoreContext, StoreHarness } from "./harness.ts";
export { approvalContract } from "./kits/approvals.ts";
export { auditLogContract } from "./kits/audit_log.ts";
export { chatMemoryContract } from "./kits/chat_memory.ts";
export { checkpointContract } from "./kits/checkpoints.ts";
export { continuationContract } from "./kits/continuations.ts";
export { leaseFenceContract } from "./kits/lease_fence.ts";
export { leaseContract } from "./kits/leases.ts";
export { outboxContract } from "./kits/outbox.ts";
export { suspensionContract } from "./kits/suspensions.ts";
export type { ModelChoice, ModelStep, StoreCall, StoreModel } from "./model.ts";
export { modelContract } from "./model_contract.ts";
