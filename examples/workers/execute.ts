import type { CheckpointDraft } from "@rehearse/kit/fakes";
import type {
  Attempt,
  WorkerContext,
  WorkerEvent,
  WorkflowStep,
} from "@rehearse/kit/tck";
import { isConflict, type Tenure } from "./tenure.ts";

/** Takes an owned run as far as it goes. Gives nothing if it is skipped. */
export async function execute(
  context: WorkerContext,
  tenure: Tenure,
): Promise<WorkerEvent["type"] | undefined> {
  const { id, checkpoints, fence, attempts, clock, workflows } = context;
  const { run, work: { signal } } = tenure;
  const lease = tenure.lease!;
  const loaded = await checkpoints.load(run);
  if (!loaded || loaded.recovery) return;
  const { version, retried } = loaded.metadata;
  if (!version) throw new Error("The run has no definition version");
  const workflow = workflows.find((known) =>
    known.name === run.workflow && known.version === version
  );
  if (!workflow) return;

  let checkpoint = loaded;
  tenure.revision = checkpoint.revision;
  const save = async (change: Partial<CheckpointDraft>) => {
    const draft = { ...checkpoint, ...change, updatedAt: clock.now() };
    checkpoint = await fence.saveIfOwner(lease, draft, checkpoint);
    tenure.revision = checkpoint.revision;
  };
  const settle = (attempt: Attempt, status: Attempt["status"]) =>
    attempts.compareAndSet({ ...attempt, status }, "running").catch((error) => {
      if (!isConflict(error)) throw error;
    });

  for (const attempt of await attempts.list(run)) {
    if (attempt.status === "running") await settle(attempt, "unknown");
  }
  for (const step of workflow.steps.slice(checkpoint.payload as number)) {
    const last = await attempts.latest(run, step.name);
    if (
      last?.status === "unknown" && last.id !== retried &&
      !mayReplay(step, last)
    ) {
      const reason = "The effect may or may not have happened";
      await save({
        recovery: {
          reason,
          step: step.name,
          attempt: last.id,
          worker: last.worker,
        },
      });
      return "parked";
    }
    signal.throwIfAborted();
    const attempt: Attempt = {
      ...run,
      id: crypto.randomUUID(),
      step: step.name,
      worker: id,
      leaseToken: lease.token,
      startedAt: clock.now(),
      key: step.key,
      status: "running",
    };
    await attempts.start(attempt);
    const result = await step.run(run, signal).catch(async (error) => {
      await settle(attempt, signal.aborted ? "cancelled" : "failed");
      throw error;
    });
    // Settled first, a step whose checkpoint was lost would look safe to run.
    await save({ payload: workflow.steps.indexOf(step) + 1 });
    await settle(attempt, "completed");
    if (result === "suspend") return "suspended";
  }
  await fence.deleteIfOwner(lease, run, checkpoint);
  return "completed";
}

function mayReplay(
  { replayable, effect, key }: WorkflowStep,
  last: Attempt,
): boolean {
  if (!replayable) return false;
  if (effect === "deduplicated") return key !== undefined && key === last.key;
  return effect === "pure" || effect === "idempotent";
}
