// Step execution: a worker accounts for every attempt.
import { OTHER_RUN, RUN, STEPS } from "../order_workflow.ts";
import { outage, type Probe } from "../probe.ts";
import type { World } from "../world.ts";
import {
  charging,
  checkpointOf,
  expectAttempts,
  expectCheckpoint,
  expectEvents,
  expectOwner,
  expectSteps,
  leaseOf,
  offer,
  resolves,
  running,
  shutdown,
  submit,
  type WorkerCase,
} from "./case.ts";

type Ending = "success" | "failure" | "suspension";

/** Takes a run to one of its ends. */
async function end(world: World, ending: Ending): Promise<Probe> {
  const { probe, charge } = await charging(world);
  if (ending === "failure") charge.fail(new Error("The card was declined"));
  else charge.finish(ending === "suspension" ? "suspend" : undefined);
  await world.settle();
  return probe;
}

export const STEP_CASES: WorkerCase[] = [
  {
    id: "an attempt is stored before its effect runs",
    async run(world: World) {
      await submit(world);
      const probe = await running(world);
      const storing = probe.hold("attempts.start");
      await offer(world, probe, RUN);
      expectSteps(world, probe, []);
      await storing.release();
      expectSteps(world, probe, ["reserve", "charge"]);
      await expectAttempts(world, "charge", ["running"]);
    },
  },
  {
    id: "an attempt that cannot be stored has no effect",
    async run(world: World) {
      await submit(world);
      const probe = await running(world);
      probe.trap("attempts.start", outage);
      await offer(world, probe, RUN);
      expectSteps(world, probe, []);
      await checkpointOf(world, "while no step has run");
    },
  },
  {
    id: "an attempt names its worker and lease",
    async run(world: World) {
      const { probe } = await charging(world);
      const { token } = await leaseOf(world, "during a step");
      const attempt = await world.stores.attempts.latest(RUN, "charge");
      world.same("the attempt's worker", attempt?.worker, probe.id);
      world.same("the attempt's leaseToken", attempt?.leaseToken, token);
    },
  },
  {
    id: "a step that returns settles as completed",
    async run(world: World) {
      const probe = await end(world, "suspension");
      await expectAttempts(world, "reserve", ["completed"]);
      await expectAttempts(world, "charge", ["completed"]);
      expectEvents(world, probe, { failed: 0 });
    },
  },
  {
    id: "a step that throws settles as failed, and fails the run",
    async run(world: World) {
      const probe = await end(world, "failure");
      await expectAttempts(world, "charge", ["failed"]);
      expectSteps(world, probe, ["reserve", "charge"]);
      expectEvents(world, probe, { failed: 1, completed: 0 });
    },
  },
  {
    id: "a step that is aborted settles as cancelled",
    async run(world: World) {
      const { probe } = await charging(world);
      await resolves(world, "shutdown(10)", shutdown(world, probe, 10));
      await expectAttempts(world, "charge", ["cancelled"]);
    },
  },
  {
    id: "success runs each step once and removes the checkpoint",
    async run(world: World) {
      const probe = await end(world, "success");
      await expectCheckpoint(world, "after success", undefined);
      await offer(world, probe, RUN);
      expectSteps(world, probe, STEPS);
      expectEvents(world, probe, { completed: 1, failed: 0 });
    },
  },
  {
    id: "attempts outlive the checkpoint",
    async run(world: World) {
      await end(world, "success");
      for (const step of STEPS) {
        await expectAttempts(world, step, ["completed"]);
      }
    },
  },
  ...(["success", "failure", "suspension"] as const).map((ending) => ({
    id: `${ending} releases the lease`,
    async run(world: World) {
      const probe = await end(world, ending);
      await expectOwner(world, `after ${ending}`, undefined);
      expectEvents(world, probe, { released: 1 });
    },
  })),
  {
    id: "suspension is no failure, and the run resumes after it",
    async run(world: World) {
      const probe = await end(world, "suspension");
      expectEvents(world, probe, { suspended: 1, failed: 0, completed: 0 });
      expectSteps(world, probe, ["reserve", "charge"]);
      await offer(world, probe, RUN);
      expectSteps(world, probe, STEPS);
    },
  },
  {
    id: "a worker runs one copy of a run",
    async run(world: World) {
      await submit(world);
      const declares = { effect: "pure", replayable: true } as const;
      const probe = await running(world, { declares, charge: "stubborn" });
      await offer(world, probe, RUN, RUN);
      // With the lease gone, only the worker's own records prevent a second copy.
      await world.stores.leases.release(await leaseOf(world, "during a step"));
      await offer(world, probe, RUN);
      expectSteps(world, probe, ["reserve", "charge"]);
    },
  },
  {
    id: "runs with similar ids stay apart",
    async run(world: World) {
      const { probe, charge } = await charging(world);
      await submit(world, OTHER_RUN);
      await offer(world, probe, OTHER_RUN);
      charge.finish();
      await world.settle();
      const other = world.effects.filter(({ run }) => run.runId !== RUN.runId);
      world.same("the second run's first step", other[0]?.step, "reserve");
      await checkpointOf(world, "for the unfinished run", OTHER_RUN);
    },
  },
  {
    id: "an unfamiliar definition version is skipped",
    async run(world: World) {
      const submitted = await submit(world, RUN, { version: "2" });
      const old = await running(world);
      await offer(world, old, RUN);
      expectSteps(world, old, []);
      expectEvents(world, old, { failed: 0 });
      await expectCheckpoint(world, "of a skipped run", submitted);
      const upgraded = await running(world, { version: "2", charge: "quick" });
      await offer(world, upgraded, RUN);
      expectSteps(world, upgraded, STEPS);
    },
  },
  {
    id: "a missing definition version fails visibly",
    async run(world: World) {
      await submit(world, RUN, {});
      const probe = await running(world);
      await offer(world, probe, RUN);
      expectSteps(world, probe, []);
      expectEvents(world, probe, { failed: 1 });
      await checkpointOf(world, "left for an operator");
      await expectOwner(world, "after the failure", undefined);
    },
  },
];
