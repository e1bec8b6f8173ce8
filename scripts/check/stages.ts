import config from "../../deno.json" with { type: "json" };
import { findSource, publishedModules, root } from "../project.ts";
import { type Run, run } from "../run.ts";
import { listConsumers, needsNewerNode, runConsumer } from "./consumers.ts";
import { readsOutsideData, SLOW_TESTS } from "./slow_tests.ts";
import { type Tally, tallyCommand, tallyTests } from "./tally.ts";

/** A check that depends on no other. */
export interface Stage {
  /** The word before any space or colon selects it on the command line. */
  name: string;
  run(): Promise<Run>;
  tally(run: Run): Tally;
  /** Whether this machine lacks what it needs. It then counts as one skipped. */
  skip?(): Promise<boolean>;
  /** Whether it takes so long that it runs only when it is named. */
  isExtra?: boolean;
}

/**
 * Tests are split over processes, not run with `--parallel`, whose threads
 * would share one environment and working directory. With many more shards
 * than cores, it matters little that some take far longer than others.
 */
const SHARDS = 12;

/** Every stage, the slow ones first so that no core idles at the end. */
export function listStages(install: () => Promise<string>): Stage[] {
  const source = [
    ...publishedModules(),
    ...findSource("scripts/**/*.ts", "examples/**/*.ts"),
  ];
  const documented = [
    ...publishedModules(),
    ...findSource("*.md", "docs/**/*.md"),
  ]
    .filter((file) => Deno.readTextFileSync(root + file).includes("```"));
  return [
    tests("docs", "--doc", ...documented),
    ...testStages(),
    ...listConsumers().map((name) => ({
      name: `consumer:${name}`,
      run: () => runConsumer(name, install),
      tally: tallyTests,
      skip: () => needsNewerNode(name),
      isExtra: true,
    })),
    command("types", "check", ...source),
    command("publish", "publish", "--dry-run", "--allow-dirty"),
    command("demo", "task", "demo"),
    command("lint", "lint"),
    command("format", "fmt", "--check"),
  ];
}

/** The whole test suite, with further flags for `deno test`. */
export function testStages(...flags: string[]): Stage[] {
  // This flag replaces the configuration's list, and does not add to it.
  const ignore = `--ignore=${[
    ...config.exclude,
    ...config.test.exclude,
    ...SLOW_TESTS,
  ]}`;
  return [
    ...SLOW_TESTS.map((file) => {
      const kind = readsOutsideData(file) ? "corpus" : "slow";
      return { ...tests(`${kind}:${file}`, ...flags, file), isExtra: true };
    }),
    ...Array.from({ length: SHARDS }, (_, i) => `${i + 1}/${SHARDS}`)
      .map((shard) =>
        tests(`test ${shard}`, `--shard=${shard}`, ignore, ...flags)
      ),
  ];
}

function command(name: string, ...args: string[]): Stage {
  return { name, run: () => run(["deno", ...args]), tally: tallyCommand };
}

/** A stage that runs `deno task test` with these arguments. */
export function tests(name: string, ...args: string[]): Stage {
  return { ...command(name, "task", "test", ...args), tally: tallyTests };
}
