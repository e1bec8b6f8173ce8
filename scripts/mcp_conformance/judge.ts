/** Compares what the framework found with what is expected to fail. */
import type { Baseline, Leg } from "./settings.ts";

/** How one scenario went. */
export interface Scenario {
  name: string;
  /** Whether it counts towards conformance. */
  scored: boolean;
  /** Its failures and warnings. */
  problems: string[];
}

/** One leg of one revision. */
export interface Suite {
  revision: string;
  leg: Leg;
  scenarios: Scenario[];
}

/** A line for each new failure, each stale entry, and a wrong count. */
export function judge(
  { revision, leg, scenarios }: Suite,
  baseline: Baseline,
  scoredCount: number,
): string[] {
  const expected = new Set(
    baseline
      .filter((group) => group.leg === leg)
      .filter((group) => group.revisions.some((name) => name === revision))
      .flatMap((group) => group.scenarios),
  );
  const findings: string[] = [];
  for (const { name, problems } of scenarios) {
    const listed = expected.delete(name);
    if (listed && problems.length === 0) {
      findings.push(`stale entry: ${name} passes`);
    } else if (!listed && problems.length > 0) {
      findings.push([`new failure: ${name}`, ...problems].join("\n    "));
    }
  }
  for (const name of expected) {
    findings.push(`stale entry: ${name} did not run`);
  }
  const ran = scenarios.filter(({ scored }) => scored).length;
  if (ran !== scoredCount) {
    findings.push(`${ran} scored scenarios ran, not ${scoredCount}`);
  }
  return findings;
}
