import type { Run } from "../run.ts";

/** Counts of tests. */
export interface Tally {
  passed: number;
  failed: number;
  skipped: number;
}

/** How test runners close their output. The last match in it counts. */
const SUMMARIES: Record<keyof Tally, RegExp>[] = [
  { // Deno
    passed: /^(?:ok|FAILED) \| (\d+) passed/gm,
    failed: /^(?:ok|FAILED) \|.* (\d+) failed/gm,
    skipped: /^(?:ok|FAILED) \|.* (\d+) ignored/gm,
  },
  { // node:test
    passed: /^[#ℹ] pass (\d+)$/gm,
    failed: /^[#ℹ] fail (\d+)$/gm,
    skipped: /^[#ℹ] skipped (\d+)$/gm,
  },
  { // Vitest and Jest
    passed: /^ *Tests:? .*?(\d+) passed/gm,
    failed: /^ *Tests:? .*?(\d+) failed/gm,
    skipped: /^ *Tests:? .*?(\d+) skipped/gm,
  },
  { // Bun
    passed: /^ *(\d+) pass$/gm,
    failed: /^ *(\d+) fail$/gm,
    skipped: /^ *(\d+) skip$/gm,
  },
];

/** A command that runs no tests counts as one. */
export function tallyCommand({ success }: Run): Tally {
  return { passed: success ? 1 : 0, failed: success ? 0 : 1, skipped: 0 };
}

/** A test runner's own counts. It fails too if it crashed or found no test. */
export function tallyTests({ success, output }: Run): Tally {
  const last = (pattern: RegExp): number =>
    Number([...output.matchAll(pattern)].at(-1)?.[1] ?? 0);
  const tally = SUMMARIES.map(({ passed, failed, skipped }) => ({
    passed: last(passed),
    failed: last(failed),
    skipped: last(skipped),
  })).find(({ passed, failed, skipped }) => passed + failed + skipped > 0);
  if (tally === undefined) return tallyCommand({ success: false, output });
  return { ...tally, failed: Math.max(tally.failed, success ? 0 : 1) };
}

/** The closing line for any number of tallies. */
export function formatTally(...tallies: Tally[]): string {
  const sum = (key: keyof Tally): number =>
    tallies.reduce((total, tally) => total + tally[key], 0);
  const skipped = sum("skipped") > 0 ? `, ${sum("skipped")} skipped` : "";
  return `${sum("passed")} passed, ${sum("failed")} failed${skipped}`;
}
