/**
 * The stores that durable agents need: their interfaces, and in-memory ones
 * that pass the contract kits, for application tests.
 *
 * @module
 */
export {
  type Approval,
  type ApprovalStore,
  memoryApprovalStore,
} from "./approvals.ts";
export {
  type AuditEvent,
  type AuditLogStore,
  memoryAuditLogStore,
} from "./audit_log.ts";
export {
  type ChatMemoryStore,
  type ChatMessage,
  memoryChatStore,
} from "./chat_memory.ts";
export {
  type Checkpoint,
  type CheckpointDraft,
  type CheckpointStore,
  type CheckpointVersion,
  memoryCheckpointStore,
  type Recovery,
  type RunKey,
} from "./checkpoints.ts";
export {
  type Continuation,
  type ContinuationStore,
  memoryContinuationStore,
} from "./continuations.ts";
export { storeDigest } from "./digest.ts";
export {
  type FencedStore,
  type LeaseFence,
  memoryFencedStore,
} from "./lease_fence.ts";
export {
  type Lease,
  type LeaseStore,
  type LeaseTerms,
  memoryLeaseStore,
} from "./leases.ts";
export type { MemoryStoreOptions } from "./memory_store.ts";
export {
  memoryOutboxStore,
  type OutboxRecord,
  type OutboxStore,
} from "./outbox.ts";
export { type RefusalKind, StoreError } from "./store_error.ts";
export {
  memorySuspensionStore,
  type RevealedMessages,
  type Suspension,
  type SuspensionStore,
} from "./suspensions.ts";
