/**
 * The contract of a workflow engine's worker: step execution, supervisor
 * recovery, lease coordination and drain budgets.
 *
 * @module
 */
export type { Attempt, AttemptStore } from "./attempt.ts";
export type {
  RecoveryDecision,
  Submission,
  WorkerHarness,
  WorkerSuite,
} from "./harness.ts";
export type {
  WorkerContext,
  WorkerEvent,
  WorkerRegistry,
  WorkerStores,
  WorkflowDefinition,
  WorkflowStep,
  WorkflowWorker,
} from "./worker.ts";
export { workerContract } from "./worker_contract.ts";
