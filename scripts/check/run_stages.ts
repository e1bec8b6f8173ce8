import { availableParallelism } from "node:os";
import type { Stage } from "./stages.ts";
import { formatTally, type Tally } from "./tally.ts";

/** Runs stages in order, one to a core, and prints a line as each ends. */
export async function runStages(stages: readonly Stage[]): Promise<Tally[]> {
  const queue = stages.entries();
  const width = Math.max(...stages.map(({ name }) => name.length));
  const tallies: Tally[] = [];
  await Promise.all(Array.from({ length: availableParallelism() }, async () => {
    for (const [i, stage] of queue) {
      tallies[i] = await report(stage, stage.name.padEnd(width));
    }
  }));
  return tallies;
}

/** The stages that words name, or the usual ones. Exits on an unknown word. */
export function selectStages(stages: Stage[], words: string[]): Stage[] {
  if (words.length === 0) return stages.filter(({ isExtra }) => !isExtra);
  const select = (word: string): Stage[] => {
    const found = stages.filter(({ name }) =>
      word === "all" || name === word || name.split(/[ :]/)[0] === word
    );
    if (found.length > 0) return found;
    const names = stages.map(({ name }) => name).join(", ");
    console.error(`Cannot run stage "${word}": the stages are ${names}`);
    Deno.exit(2);
  };
  return [...new Set(words.flatMap(select))];
}

/** Prints the closing line, and makes the program fail if a test did. */
export function conclude(tallies: Tally[]): void {
  console.log(formatTally(...tallies));
  Deno.exitCode = tallies.some(({ failed }) => failed > 0) ? 1 : 0;
}

/** Runs a stage, and shows its output only if it fails. */
async function report(stage: Stage, label: string): Promise<Tally> {
  if (await stage.skip?.()) {
    console.log(`skip ${label} needs a newer Node`);
    return { passed: 0, failed: 0, skipped: 1 };
  }
  const start = performance.now();
  const run = await stage.run()
    .catch((error) => ({ success: false, output: String(error) }));
  const tally = stage.tally(run);
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  if (tally.failed > 0) {
    console.log(run.output.replace(/^.* \.\.\. ok \(.*\n/gm, ""));
  }
  const verdict = tally.failed > 0 ? "FAIL" : "ok  ";
  console.log(`${verdict} ${label} ${formatTally(tally)} (${seconds} s)`);
  return tally;
}
