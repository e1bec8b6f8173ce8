import { setImmediate, setTimeout } from "node:timers/promises";
import { sendRequest } from "../../internal/http/send_request.ts";
import { withVariableReplaced } from "../../internal/runtime/environment.ts";
import type { StrayErrors } from "../../internal/runtime/globals/stray_errors.ts";
import { unwatched } from "../../internal/runtime/globals/watch_timers.ts";
import {
  interceptTools,
  type ToolInterceptor,
} from "../../internal/runtime/intercept_tools.ts";
import { printable } from "../../internal/base/printable.ts";
import { AgentTurn, type TurnEnding } from "./agent_turn.ts";
import { findFreshHistory } from "./history.ts";
import { Network } from "./network.ts";
import type { SweepOptions, SweepRun, SweepSubject } from "./options.ts";
import { faultsOf, type PlannedCase } from "./plan.ts";
import { describeError, type Finding } from "./report.ts";
import { failTools, type SeenCall } from "./tool_faults.ts";
import { maskerOf, type Sent } from "./traffic.ts";
import { WaitSkipper } from "./wait_skipper.ts";

/** What came of running the scenario once. */
export interface SweepTrial<Result> {
  /** Absent if the run was given up on. */
  run?: SweepRun<Result>;
  sent: readonly Sent[];
  /** The calls of fake tools, before any follow-up. */
  calls: readonly SeenCall[];
  strayed: boolean;
  /** Whether it was given up on only after the whole of `timeoutMs`. */
  timedOut: boolean;
  /** Grows if the run leaves something unhandled later on. */
  findings: Finding[];
  /** What closing the subject threw, after a clean run. */
  unverified?: { error: unknown };
}

/** The turns of the event loop that clean-up in the background is given. */
const GRACE_TURNS = 25;
/** How long before a run would time out its patience with a timer ends. */
const SPARE_MS = 2500;

/** Runs the scenario on a fresh subject, with a plan's faults or with none. */
export async function runTrial<Subject extends SweepSubject, Result>(
  options: SweepOptions<Subject, Result>,
  strays: StrayErrors,
  clean: readonly Sent[] = [],
  plan?: PlannedCase,
): Promise<SweepTrial<Result>> {
  return await new Trial(options, strays, clean, plan).run(false) ??
    (await new Trial(options, strays, clean, plan).run(true))!;
}

/** One run of an agent in this process. */
class Trial<Subject extends SweepSubject, Result> {
  readonly #options: SweepOptions<Subject, Result>;
  readonly #strays: StrayErrors;
  readonly #clean: readonly Sent[];
  readonly #plan?: PlannedCase;
  readonly #sent: Sent[] = [];
  readonly #calls: SeenCall[] = [];
  readonly #findings: Finding[] = [];
  readonly #network: Network;
  readonly #tools: ToolInterceptor;
  /** Each aborts when the agent gets past a tool that hangs. */
  readonly #hangs: AbortController[] = [];
  #subject!: Subject;
  #turn!: AgentTurn<Subject>;
  #waits?: WaitSkipper;
  #givenUp = false;

  constructor(
    options: SweepOptions<Subject, Result>,
    strays: StrayErrors,
    clean: readonly Sent[],
    plan?: PlannedCase,
  ) {
    this.#options = options;
    this.#strays = strays;
    this.#clean = clean;
    this.#plan = plan;
    this.#network = new Network(
      (request) =>
        unwatched(() =>
          sendRequest(
            (input, init) => this.#subject.fetch(input, init),
            request,
          )
        ),
      {
        abort: () => this.#turn.abort(),
        stall: (over, timeOut) => this.#silence(over, timeOut),
        runaway: (count) =>
          this.#turn.timer.fail("hang", `It sent more than ${count} requests`),
        request: (sent) => this.#onRequest(sent),
      },
      this.#sent,
      clean,
      plan,
    );
    this.#tools = failTools(plan, this.#calls, {
      call: () => this.#sent.length,
      strike: () => {
        this.#network.strike();
        this.#waits?.expectBackOff();
      },
      hang: (name, signal) => this.#onHang(name, signal),
    });
  }

  /**
   * Gives nothing if skipping a back-off may have changed what the agent did.
   *
   * @param isPatient Whether to skip only one that would time the run out.
   */
  async run(isPatient: boolean): Promise<SweepTrial<Result> | undefined> {
    const { run, followUp } = this.#options;
    const network = this.#network;
    const subject = this.#subject = await this.#setUp();
    const timeoutMs = this.#options.timeoutMs!;
    const patience = {
      ms: timeoutMs - Math.min(timeoutMs / 2, SPARE_MS),
      onSkip: () => this.#turn.timer.restart(),
    };
    const waits = this.#waits = this.#plan &&
      new WaitSkipper(
        () => network.pending > 0,
        isPatient ? patience : undefined,
      );
    const ending = await this.#take((context) => {
      const work = () => run(network.fetch, context);
      return waits ? waits.run(work) : work();
    });
    const trial: SweepTrial<Result> = {
      run: ending && { case: this.#plan?.case, ...ending },
      sent: this.#sent,
      calls: [...this.#calls],
      strayed: network.strayed,
      timedOut: false,
      findings: this.#findings,
    };
    if (trial.run && !waits?.isInDoubt) {
      await this.#inspect(trial.run);
      if (followUp) await this.#followUp(followUp);
    }
    trial.timedOut = this.#turn.timer.hasTimedOut;
    if (this.#plan) this.#findings.push(...network.findings());
    try {
      await (this.#plan && subject.discard
        ? subject.discard()
        : subject.close());
    } catch (error) {
      // After a fault, steps are left over whenever the agent rightly gives up.
      trial.unverified = { error };
    }
    return waits?.isInDoubt ? undefined : trial;
  }

  async #setUp(): Promise<Subject> {
    const { setup } = this.#options;
    // Only the first run may record: the others would each call the provider.
    const subject = await this.#within(() =>
      this.#clean.length === 0
        ? setup()
        : withVariableReplaced("REHEARSE_RECORD", "none", setup)
    );
    if (
      typeof subject?.fetch === "function" &&
      typeof subject.close === "function"
    ) return subject;
    throw new TypeError(
      "Cannot sweep faults: setup must give an object with fetch and close()",
    );
  }

  /** Runs the user's code, with its stray errors tied to this run. */
  #within<T>(work: () => T): T {
    return this.#strays.blame((error) => {
      if (!this.#givenUp) this.#fail("unhandled", error);
    }, work);
  }

  /** Takes a turn. Gives nothing if the agent had to be stopped. */
  async #take<T>(
    work: (context: AgentTurn<Subject>["context"]) => T | PromiseLike<T>,
  ): Promise<TurnEnding<T> | undefined> {
    const turn = this.#turn = new AgentTurn(this.#subject, this.#options);
    const ending = await interceptTools(
      this.#tools,
      () => turn.take(() => this.#within(() => work(turn.context))),
    );
    this.#waits?.release();
    this.#waits = undefined;
    for (const hang of this.#hangs) hang.abort();
    if ("outcome" in ending) return ending;
    this.#findings.push(ending);
    this.#givenUp = true;
    turn.abort();
    this.#network.close();
    await settle(() => turn.hasEnded);
  }

  async #inspect(run: SweepRun<Result>): Promise<void> {
    await settle(() => this.#network.openBodies().length === 0);
    const [open] = this.#network.openBodies();
    if (open !== undefined) {
      const message = `The body of response ${open} was neither read to its ` +
        "end nor cancelled";
      this.#findings.push({ kind: "leak", message });
    }
    try {
      if (await this.#options.invariant?.(this.#subject, run) === false) {
        const message = "The invariant returned false";
        this.#findings.push({ kind: "invariant", message });
      }
    } catch (error) {
      this.#fail("invariant", error);
    }
  }

  async #followUp(
    followUp: NonNullable<SweepOptions<Subject, Result>["followUp"]>,
  ): Promise<void> {
    const network = this.#network;
    await network.followUp();
    const ending = await this.#take((it) => followUp(network.fetch, it));
    if (ending?.outcome === "rejected") this.#fail("followUp", ending.error);
    else if (ending && !this.#sent.some(({ followsUp }) => followsUp)) {
      const message = "It made no request through the fetch that it was given";
      this.#findings.push({ kind: "followUp", message });
    } else if (!this.#plan) {
      this.#findings.push(...findFreshHistory(this.#sent));
    }
  }

  #fail(kind: Finding["kind"], error: unknown): void {
    const mask = maskerOf([...this.#clean, ...this.#sent]);
    this.#findings.push({ kind, message: describeError(error, mask), error });
  }

  #onRequest(sent: Sent): void {
    if (sent.request) { for (const hang of this.#hangs) hang.abort(); }
    // A loop is ended by its count of requests, however slow each of them is.
    if (faultsOf(this.#plan).some((it) => it.case.fault === "loop")) {
      this.#turn.timer.restart();
    }
    this.#waits?.endBackOff(
      [...this.#clean, ...this.#sent]
        .some((it) => it !== sent && it.topic === sent.topic),
    );
    if (sent.fault && sent.fault.fault !== "bytes") {
      this.#waits?.expectBackOff();
    }
  }

  #onHang(name: string, signal?: AbortSignal): void {
    const hang = new AbortController();
    this.#hangs.push(hang);
    signal?.addEventListener("abort", () => hang.abort());
    this.#silence(hang.signal, (skipped) => {
      // One whose timeout has fired may yet be on its way, and has `timeoutMs`.
      if (skipped > 0) return;
      this.#turn.timer.fail(
        "hang",
        `It waits for the tool ${printable(name)} with no timeout\n` +
          "If it has one that is not set by setTimeout or " +
          "AbortSignal.timeout, give stallLimitMs",
      );
    });
  }

  /** With no limit to judge it by, a silence need not take real time. */
  async #silence(
    over: AbortSignal,
    outlasted: (skipped: number) => void,
  ): Promise<void> {
    const [turn, waits] = [this.#turn, this.#waits];
    waits?.pause(over);
    if (this.#options.stallLimitMs) return turn.timer.timeStall(over);
    const skipped = await waits?.skipSilence(over) ?? 0;
    if (!over.aborted && !turn.hasEnded) outlasted(skipped);
  }
}

/** Lets unhandled rejections surface, then waits a little for `done`. */
async function settle(done: () => boolean): Promise<void> {
  done();
  await setImmediate();
  await setImmediate();
  for (let turn = 0; turn < GRACE_TURNS && !done(); turn++) await setTimeout(1);
}
