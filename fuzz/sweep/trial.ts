import { setImmediate, setTimeout } from "node:timers/promises";
import type { StrayErrors } from "../../runtime/stray_errors.ts";
import { withVariableReplaced } from "../../runtime/with_variable.ts";
import type { Plan } from "./cases.ts";
import { Network } from "./network.ts";
import type { SweepOptions, SweepRun, SweepSubject } from "./options.ts";
import { describeError, type Finding } from "./report.ts";
import type { Sent } from "./traffic.ts";
import { Watchdog } from "./watchdog.ts";

/** What came of running the scenario once. */
export interface Trial<Result> {
  /** Absent if the run was given up on. */
  run?: SweepRun<Result>;
  sent: readonly Sent[];
  strayed: boolean;
  /** Grows if the run leaves something unhandled later on. */
  findings: Finding[];
  /** What closing the subject threw, after a clean run. */
  unverified?: { error: unknown };
}

/** The turns of the event loop that clean-up in the background is given. */
const GRACE_TURNS = 25;

/** Runs the scenario on a fresh subject, with one fault or with none. */
export async function runTrial<Subject extends SweepSubject, Result>(
  options: SweepOptions<Subject, Result>,
  strays: StrayErrors,
  clean: readonly Sent[] = [],
  plan?: Plan,
): Promise<Trial<Result>> {
  const findings: Finding[] = [];
  let givenUp = false;
  const onStray = (error: unknown) => {
    if (givenUp) return;
    findings.push({ kind: "unhandled", message: describeError(error), error });
  };
  // Only the first run may record: the others would each call the provider.
  const subject = await strays.blame(
    onStray,
    () =>
      clean.length === 0
        ? options.setup()
        : withVariableReplaced("REHEARSE_RECORD", "none", options.setup),
  );
  if (typeof subject?.fetch !== "function" || !subject.close) {
    throw new TypeError(
      "Cannot sweep faults: setup must give an object with fetch and close()",
    );
  }

  const caller = new AbortController();
  let listening = false;
  const watchdog = new Watchdog(options);
  const network = new Network(
    (input, init) => subject.fetch(input, init),
    {
      abort: () => (caller.abort(), listening),
      stall: (over) => watchdog.timeStall(over),
      runaway: (count) =>
        watchdog.bark("hang", `It sent more than ${count} requests`),
    },
    clean,
    plan,
  );
  const context = {
    subject,
    get signal() {
      listening = true;
      return caller.signal;
    },
  };
  const running = strays.blame(onStray, async (): Promise<SweepRun<Result>> => {
    try {
      const result = await options.run(network.fetch, context);
      return { case: plan?.case, outcome: "resolved", result };
    } catch (error) {
      return { case: plan?.case, outcome: "rejected", error };
    }
  });
  const ending = await Promise.race([running, watchdog.alarm]);
  watchdog.stop();

  const trial: Trial<Result> = { sent: network.sent, strayed: false, findings };
  if ("kind" in ending) {
    findings.push(ending);
    givenUp = true;
    caller.abort();
    network.close();
    let ended = false;
    running.then(() => ended = true);
    await settle(() => ended);
  } else {
    trial.run = ending;
    await settle(() => network.openBodies().length === 0);
    findings.push(
      ...findLeaks(network),
      ...await checkInvariant(options, subject, ending),
    );
  }
  trial.strayed = network.strayed;
  try {
    await (plan && subject.discard ? subject.discard() : subject.close());
  } catch (error) {
    // After a fault, steps are left over whenever the agent rightly gives up.
    trial.unverified = { error };
  }
  return trial;
}

/** Lets unhandled rejections surface, then waits a little for `done`. */
async function settle(done: () => boolean): Promise<void> {
  done();
  await setImmediate();
  await setImmediate();
  for (let turn = 0; turn < GRACE_TURNS && !done(); turn++) await setTimeout(1);
}

function findLeaks(network: Network): Finding[] {
  return network.openBodies().slice(0, 1).map((number) => ({
    kind: "leak",
    message: `The body of response ${number} was neither read to its end ` +
      "nor cancelled",
  }));
}

async function checkInvariant<Subject extends SweepSubject, Result>(
  { invariant }: SweepOptions<Subject, Result>,
  subject: Subject,
  run: SweepRun<Result>,
): Promise<Finding[]> {
  try {
    if (await invariant?.(subject, run) !== false) return [];
    return [{ kind: "invariant", message: "The invariant returned false" }];
  } catch (error) {
    return [{ kind: "invariant", message: describeError(error), error }];
  }
}
