/**
 * All nine stores in SQL that SQLite and PostgreSQL both run.
 *
 * @module
 */
export { sqlApprovalStore } from "./approvals.ts";
export { sqlAuditLogStore } from "./audit_log.ts";
export { sqlChatStore } from "./chat_memory.ts";
export { sqlContinuationStore } from "./continuations.ts";
export { sqlOutboxStore } from "./outbox.ts";
export { sqlCheckpointStore, sqlFencedStore, sqlLeaseStore } from "./runs.ts";
export { sqlSuspensionStore } from "./suspensions.ts";
