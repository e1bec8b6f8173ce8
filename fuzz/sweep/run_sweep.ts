import { setTimeout } from "node:timers/promises";
import { systemClock } from "../../internal/runtime/clock.ts";
import type { StrayErrors } from "../../internal/runtime/globals/stray_errors.ts";
import { preview } from "../../internal/base/printable.ts";
import { checkReportFiles } from "../report/check_files.ts";
import { plainReport } from "../report/summary.ts";
import { checkApplicable, FAULTS, listCases, sampleCases } from "./cases.ts";
import { checkRepeatable, cleanResult } from "./clean_run.ts";
import type { SweepCase } from "./faults.ts";
import { checkOwnHistory } from "./history.ts";
import { type CaseRun, isKnownIn, judgeRuns } from "./judge.ts";
import { goesOn, listPairs, type PairSource, PairSweep } from "./pairs.ts";
import { needsCleanResult, type PlannedCase } from "./plan.ts";
import { type Comparer, compareWith } from "./compare_results.ts";
import {
  checkSweepOptions,
  type SweepOptions,
  type SweepSubject,
} from "./options.ts";
import { formatReport, SweepError, type SweepReport } from "./report.ts";
import { ResultWatch } from "./result_watch.ts";
import { maskerOf } from "./traffic.ts";
import { runTrial, type SweepTrial } from "./trial.ts";

/** The clean run may load a framework, or record from a provider. */
const CLEAN_TIMEOUT_MS = 60_000;
/** How much longer than the clean run any other may take. */
const EXTRA_TIME_MS = 5000;
/** How long the last run's stray errors are waited for. */
const STRAY_WAIT_MS = 10;

/** What the clean run must do for a family to have cases. */
const WIRING = {
  model: "The clean run must get a model's reply through the fetch that it " +
    "is given, and one that the chosen faults can be made from",
  tools: "The clean run must call a fakeTool or a tool of a fakeMcpServer. " +
    "To sweep a tool of your own, give its function as a fakeTool's result",
};

/** Checks the options of a sweep whose turn has come, and runs it. */
export async function runSweep<Subject extends SweepSubject, Result>(
  given: SweepOptions<Subject, Result>,
  strays: StrayErrors,
): Promise<SweepReport> {
  checkSweepOptions(given);
  checkReportFiles(given.reports ?? {});
  const known = Object.keys(given.deviations ?? {});
  const { maxRuns = 2000, seed = 0, clock = systemClock } = given;
  const watch = new ResultWatch(given);
  const options = {
    ...given,
    invariant: watch.invariant,
    timeoutMs: given.timeoutMs ?? CLEAN_TIMEOUT_MS,
  };
  const isKnown = isKnownIn(known);

  const startMs = clock.now();
  const clean = await runTrial(options, strays);
  options.timeoutMs = given.timeoutMs ??
    EXTRA_TIME_MS + Math.max(clock.now() - startMs, 0);
  const compare = compareWith(
    cleanResult(clean, isKnown),
    maskerOf(clean.sent),
    options.equals,
  );
  let hungMs = 0;
  const source: PairSource = {
    // One case is run whatever its family.
    faults: options.only === undefined ? options.faults : FAULTS,
    async run(plan) {
      // The sweep has failed already, and each further hang takes a full timeout.
      if (hungMs >= EXTRA_TIME_MS) return undefined;
      const trial = await runTrial(options, strays, clean.sent, plan);
      checkOwnHistory(trial, clean.sent, plan);
      if (trial.timedOut && !isKnown("hang", plan.case.id)) {
        hungMs += options.timeoutMs;
      }
      return toCaseRun(trial, plan, compare);
    },
  };
  const all = await planCases(clean, source, options.only);
  const plans = sampleCases(all, maxRuns, seed);
  const runs: CaseRun[] = [];
  const keep = (run: CaseRun) =>
    // Only a failure's requests are shown, and all of them would fill the memory.
    runs.push(run.findings.length > 0 ? run : { ...run, sent: [] });
  const firsts: PlannedCase[] = [];
  for (const plan of plans) {
    const run = await source.run(plan);
    if (run === undefined) break;
    keep(run);
    if (run.findings.length === 0 && goesOn(run)) firsts.push(plan);
  }
  const singles = runs.length;
  const pairs = new PairSweep(source, {
    firsts: options.only === undefined ? firsts : [],
    failing: runs.filter((it) => it.findings.length > 0).map((it) => it.plan),
    untried: all.filter((plan) => !plans.includes(plan)),
  });
  for await (const run of pairs.sample(options.pairs ?? 0, seed)) keep(run);
  await setTimeout(STRAY_WAIT_MS);
  // The clean run may have left something unhandled since.
  cleanResult(clean, isKnown);

  const ran = new Set(runs.map(({ plan }) => plan.case.id));
  const left = listCases(clean.sent, FAULTS, clean.calls)
    .map((plan) => plan.case).filter(({ id }) => !ran.has(id));
  const isUnasked = ({ family }: SweepCase) =>
    family !== "network" && !given.faults && !given.only;
  const report = judgeRuns(runs, {
    requests: clean.sent.filter(({ followsUp }) => !followsUp).length,
    cases: all.length +
      runs.slice(singles).filter((it) => it.plan.second).length,
    known,
    skipped: left.filter((it) => !isUnasked(it)).map(({ id }) => id),
    unasked: left.filter(isUnasked).map(({ id }) => id),
    rerun: (id) => `only: "${id}"`,
  });
  const { failures, stale } = report;
  if (runs.some(({ ending }) => ending && ending !== "recovered")) {
    const { invariant: _, followUp: __, ...bare } = options;
    const again = await runTrial(bare, strays, clean.sent);
    checkOwnHistory(again, clean.sent);
    checkRepeatable(
      again,
      compare,
      failures.some(({ kind }) => kind === "wrongResult"),
    );
  }
  if (failures.length === 0) watch.check(clean, runs);
  if (given.reports) {
    const { writeReports } = await import("../report/write_reports.ts");
    const labels = clean.sent.flatMap((it) => it.followsUp ? [] : it.label);
    writeReports(
      plainReport(report, labels, given.reports.title),
      given.reports,
    );
  }
  if (failures.length + stale.length === 0) {
    if (!given.pairs || given.only || runs.length > singles) return report;
    throw new RangeError(
      "Cannot sweep faults: there is no pair, as no fault left room for another\n" +
        "Let the agent retry, choose more faults, or leave out pairs",
    );
  }
  const notes = [
    plans.length < all.length
      ? `, sampled from ${all.length} with seed: ${seed}`
      : "",
    singles < plans.length ? "; the sweep stopped at a hang" : "",
  ];
  throw new SweepError(formatReport(report, notes.join("")), report);
}

function toCaseRun<Result>(
  { run, sent, calls, strayed, findings }: SweepTrial<Result>,
  plan: PlannedCase,
  compare: Comparer<Result>,
): CaseRun {
  const common = { plan, sent, calls, strayed, findings };
  if (run?.outcome !== "resolved") return { ...common, ending: run?.outcome };
  const message = compare(run.result!);
  if (message === undefined) return { ...common, ending: "recovered" };
  if (needsCleanResult(plan)) findings.push({ kind: "wrongResult", message });
  return { ...common, ending: "differed" };
}

async function planCases(
  { sent, calls }: SweepTrial<unknown>,
  source: PairSource,
  only?: string,
): Promise<PlannedCase[]> {
  const singles = listCases(sent, source.faults, calls);
  if (only === undefined) {
    checkApplicable(singles, source.faults ?? [], WIRING);
    return singles;
  }
  const first = singles.find((it) => it.case.id === only.split("+")[0]);
  const plans = first && only.includes("+")
    ? await listPairs(first, source)
    : singles;
  const plan = plans.find((it) => it.case.id === only);
  if (plan) return [plan];
  throw new RangeError(
    `Cannot sweep faults: there is no case ${preview(only)}\n` +
      "The scenario may have changed: sweep without only",
  );
}
