/**
 * Runs every check, or the stages named (`lint`, `test`, `consumer:node`), one
 * to a core. `--install=SPEC` gives the npm consumers another source for the
 * package than a fresh tarball, such as a git URL.
 */
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { packTarball } from "./check/consumers.ts";
import { listStages, type Stage } from "./check/stages.ts";
import { formatTally, type Tally } from "./check/tally.ts";

const { values, positionals } = parseArgs({
  options: { install: { type: "string" } },
  allowPositionals: true,
});

let folder: string | undefined;
let tarball: Promise<string> | undefined;
const stages = listStages(async () =>
  values.install ?? await (tarball ??= packTarball(
    folder = Deno.makeTempDirSync({ prefix: "rehearse-pack-" }),
  ))
);
const queue = positionals.length === 0
  ? stages
  : [...new Set(positionals.flatMap(select))];

const tallies: Tally[] = [];
await Promise.all(Array.from({ length: availableParallelism() }, async () => {
  for (let stage; (stage = queue.shift());) tallies.push(await report(stage));
}));
if (folder !== undefined) await Deno.remove(folder, { recursive: true });
console.log(formatTally(...tallies));
Deno.exitCode = tallies.some(({ failed }) => failed > 0) ? 1 : 0;

function select(word: string): Stage[] {
  const found = stages.filter(({ name }) =>
    name === word || name.split(/[ :]/)[0] === word
  );
  if (found.length > 0) return found;
  const names = stages.map(({ name }) => name).join(", ");
  console.error(`Cannot run stage "${word}": the stages are ${names}`);
  Deno.exit(2);
}

/** Runs a stage, and shows its output only if it fails. */
async function report(stage: Stage): Promise<Tally> {
  if (await stage.skip?.()) {
    console.log(`skip ${stage.name.padEnd(16)} needs a newer Node`);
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
  console.log(
    `${verdict} ${stage.name.padEnd(16)} ${formatTally(tally)} (${seconds} s)`,
  );
  return tally;
}
