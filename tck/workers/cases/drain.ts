// Drain budgets: shutdown is bounded and orderly.
import { type Effect, OTHER_RUN, RUN } from "../order_workflow.ts";
import {
  HEARTBEAT_MS,
  type Hold,
  LEASE_MS,
  outage,
  POLL_MS,
  type Probe,
} from "../probe.ts";
import type { World } from "../world.ts";
import {
  charging,
  expectAttempts,
  expectEvents,
  expectOwner,
  expectSilence,
  expectSteps,
  offer,
  resolves,
  running,
  shutdown,
  start,
  submit,
  type WorkerCase,
} from "./case.ts";

const BUDGET_MS = 2000;
const HOUR_MS = 3_600_000;

/** Lets time pass until the worker's next poll or heartbeat is under way. */
async function midCall(
  world: World,
  probe: Probe,
  name: "poll" | "registry.heartbeat",
): Promise<Hold> {
  const hold = probe.hold(name);
  await world.until(
    `a call of ${name}()`,
    2 * HEARTBEAT_MS,
    () => hold.reached,
  );
  return hold;
}

/** Gives a check that the step is aborted exactly `ms` from now. */
function abortsIn(
  world: World,
  { signal }: Effect,
  ms: number,
): () => Promise<void> {
  const began = world.clock.monotonic();
  let took: number | "never" = "never";
  signal.addEventListener(
    "abort",
    () => took = world.clock.monotonic() - began,
  );
  return async () => {
    await world.pass(2 * BUDGET_MS, () => signal.aborted);
    world.same("the ms from shutdown() to the step's abort", took, ms);
  };
}

/** Drains a worker whose last poll uses up part of the budget. */
async function drainLate(world: World, jumpMs: number): Promise<void> {
  const { probe, charge } = await charging(world);
  const polling = await midCall(world, probe, "poll");
  const check = abortsIn(world, charge, BUDGET_MS);
  shutdown(world, probe, BUDGET_MS);
  await world.pass(300);
  probe.skewMs = jumpMs;
  await polling.release();
  await check();
}

function expectRegistered(
  world: World,
  probe: Probe,
  when: string,
  is: boolean,
): void {
  world.same(`whether the worker is registered ${when}`, probe.registered, is);
}

export const DRAIN_CASES: WorkerCase[] = [
  {
    id: "a running worker is registered, and sends heartbeats",
    async run(world: World) {
      const probe = await running(world);
      expectRegistered(world, probe, "after start()", true);
      expectEvents(world, probe, { started: 1 });
      const twice = () => probe.count("registry.heartbeat") > 1;
      await world.until("two heartbeats", 3 * HEARTBEAT_MS, twice);
    },
  },
  {
    id: "polling and heartbeats go on after a failure",
    async run(world: World) {
      const probe = await running(world);
      for (const name of ["poll", "registry.heartbeat"] as const) {
        const before = probe.count(name);
        probe.trapOnce(name, outage);
        const again = () => probe.count(name) > before + 1;
        await world.until(
          `${name}() to be called again`,
          4 * HEARTBEAT_MS,
          again,
        );
      }
    },
  },
  {
    id: "shutdown stops intake",
    async run(world: World) {
      const { probe } = await charging(world);
      const before = probe.count("poll");
      shutdown(world, probe, 4 * POLL_MS);
      await world.pass(3 * POLL_MS);
      world.same("the polls after shutdown()", probe.count("poll") - before, 0);
    },
  },
  {
    id: "a poll that shutdown overtakes starts no run",
    async run(world: World) {
      await submit(world);
      const probe = await running(world);
      const polling = await midCall(world, probe, "poll");
      probe.inbox.push({ ...RUN });
      shutdown(world, probe, BUDGET_MS);
      await world.settle();
      await polling.release();
      expectSteps(world, probe, []);
    },
  },
  {
    id: "a running step may finish within the budget",
    async run(world: World) {
      const { probe, charge } = await charging(world);
      const stopping = shutdown(world, probe, BUDGET_MS);
      await world.pass(BUDGET_MS - 1);
      world.same(
        "signal.aborted 1 ms before the budget ends",
        charge.signal.aborted,
        false,
      );
      world.same("shutdown() during a step", stopping.state, "pending");
      charge.finish();
      await resolves(world, "shutdown()", stopping);
      await expectAttempts(world, "charge", ["completed"]);
      await expectOwner(world, "after the drain", undefined);
    },
  },
  {
    id: "shutdown ends as soon as the work does",
    async run(world: World) {
      const { probe, charge } = await charging(world);
      const stopping = shutdown(world, probe, HOUR_MS);
      await world.pass(1);
      charge.finish();
      await resolves(world, "shutdown() with nothing left to drain", stopping);
    },
  },
  {
    id: "leases are renewed during the drain",
    async run(world: World) {
      const { probe } = await charging(world);
      shutdown(world, probe, HOUR_MS);
      await world.pass(2 * LEASE_MS);
      await expectOwner(world, "late in the drain", probe.id);
    },
  },
  {
    id: "every step still running at the end of the budget is aborted",
    async run(world: World) {
      const { probe, charge } = await charging(world);
      await submit(world, OTHER_RUN);
      await offer(world, probe, OTHER_RUN);
      const checks = [charge, world.effects.at(-1)!]
        .filter(({ step }) => step === "charge")
        .map((effect) => abortsIn(world, effect, BUDGET_MS));
      const stopping = shutdown(world, probe, BUDGET_MS);
      for (const check of checks) await check();
      await resolves(world, "shutdown() after the abort", stopping);
    },
  },
  {
    id: "a step that ignores its abort cannot hold shutdown up",
    async run(world: World) {
      const { probe } = await charging(world, { charge: "stubborn" });
      await resolves(
        world,
        `shutdown(${BUDGET_MS})`,
        shutdown(world, probe, BUDGET_MS),
        2 * BUDGET_MS,
      );
      await expectSilence(world, probe, "after shutdown()");
    },
  },
  {
    id: "time spent stopping intake comes out of the budget",
    run: (world) => drainLate(world, 0),
  },
  {
    id: "the wall clock jumping forwards changes nothing",
    run: (world) => drainLate(world, HOUR_MS),
  },
  {
    id: "the wall clock jumping backwards changes nothing",
    run: (world) => drainLate(world, -HOUR_MS),
  },
  {
    id: "a budget that is spent leaves 1 ms",
    async run(world: World) {
      const { probe, charge } = await charging(world);
      const check = abortsIn(world, charge, 1);
      shutdown(world, probe, 0);
      await check();
    },
  },
  {
    id: "concurrent starts make one worker",
    async run(world: World) {
      const probe = await world.create();
      const registering = probe.hold("registry.register");
      const starts = [start(world, probe), start(world, probe)];
      await world.settle();
      await registering.release();
      for (const call of [...starts, start(world, probe)]) {
        await resolves(
          world,
          "start()",
          call,
        );
      }
      world.same(
        "the number of registrations",
        probe.count("registry.register"),
        1,
      );
      expectEvents(world, probe, { started: 1 });
      await resolves(world, "shutdown()", shutdown(world, probe, BUDGET_MS));
      await expectSilence(world, probe, "after shutdown()");
    },
  },
  {
    id: "concurrent shutdowns make one drain",
    async run(world: World) {
      const { probe, charge } = await charging(world);
      const stops = [
        shutdown(world, probe, BUDGET_MS),
        shutdown(world, probe, BUDGET_MS),
      ];
      await world.pass(1);
      world.same(
        "both shutdowns during a step",
        stops.map(({ state }) => state),
        ["pending", "pending"],
      );
      charge.finish();
      for (const call of stops) await resolves(world, "shutdown()", call);
      world.same(
        "the number of deregistrations",
        probe.count("registry.deregister"),
        1,
      );
      expectEvents(world, probe, { stopped: 1 });
    },
  },
  {
    id: "starting mid-drain does nothing",
    async run(world: World) {
      const { probe, charge } = await charging(world);
      const stopping = shutdown(world, probe, BUDGET_MS);
      await world.pass(1);
      const starting = start(world, probe);
      await world.pass(1);
      charge.finish();
      await resolves(world, "shutdown()", stopping);
      await resolves(world, "start() mid-drain", starting);
      expectEvents(world, probe, { started: 1, stopped: 1 });
      expectRegistered(world, probe, "after shutdown()", false);
      await expectSilence(world, probe, "after shutdown()");
    },
  },
  ...(["poll", "registry.heartbeat"] as const).map((name) => ({
    id: `${
      name === "poll" ? "polling ends" : "heartbeats end"
    } before "stopped"`,
    async run(world: World) {
      const probe = await running(world);
      const call = await midCall(world, probe, name);
      const stopping = shutdown(world, probe, BUDGET_MS);
      await world.pass(BUDGET_MS / 2);
      expectEvents(world, probe, { stopped: 0 });
      await call.release();
      await resolves(world, "shutdown()", stopping);
      expectRegistered(world, probe, "after shutdown()", false);
      await expectSilence(world, probe, "after shutdown()");
    },
  })),
  {
    id: '"stopped" is announced once, and last',
    async run(world: World) {
      const probe = await running(world);
      let from: { calls: number; events: number } | undefined;
      probe.onEvent = ({ type }) => {
        const now = { calls: probe.calls.length, events: probe.events.length };
        if (type === "stopped") from ??= now;
      };
      await resolves(world, "shutdown()", shutdown(world, probe, BUDGET_MS));
      await resolves(
        world,
        "a second shutdown()",
        shutdown(world, probe, BUDGET_MS),
      );
      expectEvents(world, probe, { stopped: 1 });
      await expectSilence(world, probe, 'after "stopped"', from);
    },
  },
  ...([
    ["never becomes running", async (world, probe) => {
      expectEvents(world, probe, { started: 0 });
      await expectSilence(world, probe, "after shutdown()");
      world.same("the number of polls", probe.count("poll"), 0);
    }],
    [
      "does not stay registered",
      (world, probe) =>
        expectRegistered(world, probe, "after shutdown()", false),
    ],
  ] as [string, (world: World, probe: Probe) => unknown][]).map((
    [what, check],
  ) => ({
    id: `a start that shutdown overtakes ${what}`,
    async run(world: World) {
      const probe = await world.create();
      const registering = probe.hold("registry.register");
      const starting = start(world, probe);
      await world.until("a registration", POLL_MS, () => registering.reached);
      const stopping = shutdown(world, probe, BUDGET_MS);
      await world.settle();
      await registering.release();
      await resolves(world, "shutdown()", stopping);
      await world.until(
        "start() to settle",
        POLL_MS,
        () => starting.state !== "pending",
      );
      await check(world, probe);
    },
  })),
  {
    id: "a failed start rolls back",
    async run(world: World) {
      const probe = await failStart(world);
      expectRegistered(world, probe, "after a failed start()", false);
      expectEvents(world, probe, { started: 0 });
      await expectSilence(world, probe, "after a failed start()");
    },
  },
  {
    id: "a failed start can be retried",
    async run(world: World) {
      const probe = await failStart(world);
      await resolves(world, "a second start()", start(world, probe));
      expectRegistered(world, probe, "after a second start()", true);
      await submit(world);
      await offer(world, probe, RUN);
      expectSteps(world, probe, ["reserve", "charge"]);
    },
  },
  {
    id: "a crash announces nothing, and leaves its registration to go stale",
    needs: "crash",
    async run(world: World) {
      const { probe } = await charging(world);
      const [events, beats] = [
        probe.events.length,
        probe.count("registry.heartbeat"),
      ];
      await world.track("crash", () => world.harness.crash!(probe.worker));
      await world.pass(LEASE_MS);
      world.same("the events after a crash", probe.events.slice(events), []);
      expectRegistered(world, probe, "after a crash", true);
      world.same(
        "the heartbeats after a crash",
        probe.count("registry.heartbeat") - beats,
        0,
      );
      await expectOwner(world, "once it should have run out", undefined);
    },
  },
];

/** Starts a worker whose registration takes effect, but whose reply is lost. */
async function failStart(world: World): Promise<Probe> {
  const probe = await world.create();
  probe.trap("registry.register", (proceed) => proceed().then(outage));
  const starting = start(world, probe);
  await world.pass(LEASE_MS, () => starting.state !== "pending");
  world.expect(
    starting.state.startsWith("rejected"),
    `start() to reject when it cannot register, but it is ${starting.state}`,
  );
  probe.trap("registry.register", (proceed) => proceed());
  return probe;
}
