import {
  type CaseResult,
  type ContractCase,
  runCases,
} from "@rehearse/kit/tck";

/** Runs cases a few at a time, since those that fail mostly do so by waiting. */
export async function runTogether(
  cases: readonly ContractCase[],
  width: number,
): Promise<CaseResult[]> {
  const results: CaseResult[] = [];
  const queue = cases.entries();
  await Promise.all(Array.from({ length: width }, async () => {
    for (const [i, next] of queue) [results[i]] = await runCases([next]);
  }));
  return results;
}
