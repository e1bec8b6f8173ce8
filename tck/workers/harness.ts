import type {
  CheckpointVersion,
  RunKey,
} from "../../fakes/stores/checkpoints.ts";
import type { RefusalKind } from "../../fakes/stores/store_error.ts";
import type { Clock } from "../../runtime/clock.ts";
import type { ContractOptions } from "../../runtime/contract/cases.ts";
import type { WorkerContext, WorkerStores, WorkflowWorker } from "./worker.ts";

/** The four suites. The id of each case starts with its suite's name. */
export type WorkerSuite = "steps" | "recovery" | "leases" | "drain";

/** An empty backend, for one case. */
export interface WorkerBackend {
  /** Two handles on it, as two processes would have. */
  handles: readonly [WorkerStores, WorkerStores];
  /** Releases it. Called however the case ends. */
  close?(): unknown;
}

/** A run to create. */
export interface Submission extends RunKey {
  /** Its definition's version. One case leaves it out, as damage would. */
  version?: string;
}

/** An operator's decision on a parked run. */
export interface RecoveryDecision {
  /** The checkpoint that the operator saw. */
  expected: CheckpointVersion;
  /** Why the operator decided so. */
  reason: string;
}

/** What joins a workflow engine to {@linkcode workerContract}. */
export interface WorkerHarness<Worker extends WorkflowWorker = WorkflowWorker>
  extends ContractOptions {
  /** The engine's name, with which the name of each case starts. */
  name: string;
  /** Opens an empty backend whose leases expire by the given clock. */
  open(context: { clock: Clock }): WorkerBackend | Promise<WorkerBackend>;
  /** Builds a worker that has not started. */
  create(context: WorkerContext): Worker | Promise<Worker>;
  /** Saves the first checkpoint of a run, in the engine's own format. */
  submit(stores: WorkerStores, run: Submission): Promise<unknown>;
  /** Unparks a run. Without it, the cases of retrying are skipped. */
  retry?(
    stores: WorkerStores,
    run: RunKey,
    decision: RecoveryDecision,
  ): Promise<unknown>;
  /** Gives up a parked run. Without it, the cases of abandoning are skipped. */
  abandon?(
    stores: WorkerStores,
    run: RunKey,
    decision: RecoveryDecision,
  ): Promise<unknown>;
  /** The engine's own way to stop dead. Without it, its case is skipped. */
  crash?(worker: Worker): unknown;
  /**
   * Resolves once the worker has finished what the kit cannot see, such as
   * hashing on another thread. It must not wait for anything in the context.
   */
  idle?(worker: Worker): Promise<unknown>;
  /** Says which refusal an error is. @default the error's `kind` */
  classify?(error: unknown): RefusalKind | undefined;
  /** The suites to run. The others are reported as skipped. @default all four */
  suites?: readonly WorkerSuite[];
}
