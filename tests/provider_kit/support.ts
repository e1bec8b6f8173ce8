import assert from "node:assert/strict";
import { runTogether } from "../../scripts/scoreboard/run_together.ts";
import { providerContract } from "@rehearse/kit/tck";

/** Runs the cases whose ids match, and gives how many passed. None may fail. */
export async function countPassed(harness, only = /./) {
  const cases = providerContract({ timeoutMs: 30_000, ...harness }).filter((
    { id },
  ) => only.test(id));
  const results = await runTogether(cases, 4);
  const failed = results.filter(({ status }) => status === "failed");
  assert.equal(
    failed.map(({ id, message }) => `${id}\n${message}\n`).join("\n"),
    "",
  );
  return results.filter(({ status }) => status === "passed").length;
}

/** Runs the one case whose id starts so. */
export function runCase(harness, start) {
  return providerContract(harness).find(({ id }) => id.startsWith(start)).run();
}
