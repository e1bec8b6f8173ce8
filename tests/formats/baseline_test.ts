import assert from "node:assert/strict";
import { checkBaseline } from "@rehearse/kit/bench";
import { sample } from "./sample.ts";

Deno.test("a version 1 baseline holds the same results to the same times", async () => {
  let ms = 0;
  const workloads = [
    { name: "add", run: () => 1 + 1 },
    { name: "greet", run: () => ({ text: "Hello", tags: ["a"] }) },
  ];

  const report = await checkBaseline(sample("baseline.json"), workloads, {
    now: () => ms += 2,
  });

  // Any runtime but the one that wrote it is a problem too.
  const problems = report.problems.filter(({ kind }) => kind !== "runtime");
  assert.deepEqual(problems.map(({ kind, workload }) => [kind, workload]), [[
    "slower",
    "add",
  ], ["slower", "greet"]]);
  assert.deepEqual(
    report.workloads.map((
      w,
    ) => [w.name, w.baselineNs, w.changeBps, w.thresholdBps]),
    [["add", 500_000, 10_000, 2500], ["greet", 500_000, 10_000, 2500]],
  );
});
