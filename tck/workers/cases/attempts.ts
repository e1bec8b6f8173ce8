// Step execution, as far as it is up to the store of attempts.
import { ROUNDS } from "../../stores/skeleton/backend.ts";
import type { Attempt } from "../attempt.ts";
import { OTHER_RUN, RUN } from "../order_workflow.ts";
import type { World } from "../world.ts";
import type { WorkerCase } from "./case.ts";

const SETTLED = ["completed", "failed", "cancelled", "unknown"] as const;
const CALLERS = 8;

function attempt(id: string, fields: Partial<Attempt> = {}): Attempt {
  return {
    ...RUN,
    id,
    step: "charge",
    worker: "worker-1",
    leaseToken: "token-1",
    startedAt: Date.UTC(2030, 0),
    key: "key-1",
    status: "running",
    ...fields,
  };
}

async function expectStored(
  world: World,
  when: string,
  ...all: Attempt[]
): Promise<void> {
  const stored = await world.handles[1].attempts.list(RUN);
  world.same(`the attempts ${when}`, stored, all);
}

/** Stores attempts in an order that is neither by time, by step nor by id. */
async function storeMixed(world: World): Promise<void> {
  const at = (id: string, step: string, ms: number, run = RUN) =>
    attempt(id, { ...run, step, startedAt: Date.UTC(2030, 0) + ms });
  for (
    const mixed of [
      at("c", "charge", 10),
      at("a", "ship", 9),
      at("e", "reserve", 0),
      at("d", "charge", 9),
      at("b", "charge", 11, OTHER_RUN),
      at("f", "charge", 12, { ...RUN, workflow: "refund" }),
    ]
  ) await world.stores.attempts.start(mixed);
}

export const ATTEMPT_CASES: WorkerCase[] = [{
  id: "a stored attempt shares nothing with its callers",
  async run(world: World) {
    const { attempts } = world.stores;
    const given = attempt("a");
    await attempts.start(given);
    await expectStored(world, "after start()", attempt("a"));
    const read = [
      await attempts.latest(RUN, "charge"),
      ...await attempts.list(RUN),
    ];
    // Reflect lets a frozen result pass.
    for (const copy of [given, ...read]) Reflect.set(copy ?? {}, "worker", "x");
    await expectStored(world, "after copies were changed", attempt("a"));
  },
}, {
  id: "an attempt needs an id of its own",
  async run(world: World) {
    const [one, two] = world.handles.map(({ attempts }) => attempts);
    await one.start(attempt("a"));
    const rival = attempt("a", { worker: "worker-2" });
    await world.refuses("a repeated id", two.start(rival), "conflict");
    await world.refuses("a blank id", two.start(attempt(" ")), "invalid");
    await expectStored(world, "after the refusals", attempt("a"));
  },
}, {
  id: "compare-and-set needs the stored status",
  async run(world: World) {
    const { attempts } = world.stores;
    const absent = attempts.compareAndSet(attempt("absent"), "running");
    await world.refuses("an unknown id", absent, "missing");
    const settled = SETTLED.map((status, i) =>
      attempt(status, { status, startedAt: i })
    );
    for (const next of settled) {
      await attempts.start({ ...next, status: "running" });
      await attempts.compareAndSet(next, "running");
      const again = attempts.compareAndSet(
        { ...next, status: "failed" },
        "running",
      );
      await world.refuses(
        `settling a ${next.status} attempt`,
        again,
        "conflict",
      );
    }
    await expectStored(world, "after settling", ...settled);
  },
}, {
  id: "compare-and-set has one winner",
  async run(world: World) {
    for (let round = 0; round < ROUNDS; round++) {
      const step = `step-${round}`;
      await world.stores.attempts.start(attempt(step, { step }));
      const rivals = Array.from(
        { length: CALLERS },
        (_, i) => attempt(step, { step, status: SETTLED[(i + round) % 4] }),
      );
      const outcomes = await world.race(
        "attempts.compareAndSet",
        round,
        rivals.map((next) => ({ attempts }) =>
          attempts.compareAndSet(next, "running")
        ),
      );
      const losers = outcomes.filter((outcome) => outcome !== "accepted");
      world.same(
        `the winners among ${CALLERS} rivals`,
        CALLERS - losers.length,
        1,
      );
      world.same("the losers' refusals", [...new Set(losers)], ["conflict"]);
      const stored = await world.stores.attempts.latest(RUN, step);
      world.same(
        "the attempt after the race",
        stored,
        rivals[outcomes.indexOf("accepted")],
      );
    }
  },
}, {
  id: "compare-and-set cannot change identity",
  async run(world: World) {
    const { attempts } = world.stores;
    await attempts.start(attempt("a"));
    const changes = {
      step: "x",
      worker: "x",
      leaseToken: "x",
      key: "x",
      startedAt: 1,
    };
    for (const [field, value] of Object.entries(changes)) {
      const next = attempt("a", { status: "completed", [field]: value });
      const change = attempts.compareAndSet(next, "running");
      await world.refuses(`a change of ${field}`, change, "invalid");
    }
    await expectStored(world, "after the refusals", attempt("a"));
  },
}, {
  id: "attempts list by start time, then step name",
  async run(world: World) {
    await expectStored(world, "of an unknown run");
    await storeMixed(world);
    const ids = (await world.handles[1].attempts.list(RUN)).map(({ id }) => id);
    world.same("the ids of the run's attempts", ids, ["e", "d", "a", "c"]);
  },
}, {
  id: "the latest attempt at a step is the last to start",
  async run(world: World) {
    await storeMixed(world);
    for (const [step, id] of [["charge", "c"], ["ship", "a"], ["absent"]]) {
      const latest = await world.handles[1].attempts.latest(RUN, step);
      world.same(`the id of the latest attempt at ${step}`, latest?.id, id);
    }
  },
}];
