/**
 * Runs the tests without the outside data, merges what they and their child
 * processes reach, and fails unless that is every line of published source.
 * It leaves `coverage/lcov.info`, and with `--html` a page for each file.
 */
import { mkdirSync, rmSync } from "node:fs";
import { parseArgs } from "node:util";
import { conclude, runStages } from "./check/run_stages.ts";
import { testStages } from "./check/stages.ts";
import { tallyCommand } from "./check/tally.ts";
import { EXCLUSIONS } from "./line_coverage/exclusions.ts";
import { judgeCoverage, parseLcov } from "./line_coverage/judge.ts";
import { hasCode, pruneProfiles } from "./line_coverage/profiles.ts";
import { publishedModules, root } from "./project.ts";
import { mustRun } from "./run.ts";

const { values } = parseArgs({ options: { html: { type: "boolean" } } });
const folder = `${root}coverage`;
const [raw, empty, lcov] = ["raw", "empty", "lcov.info"]
  .map((name) => `${folder}/${name}`);

rmSync(folder, { recursive: true, force: true });
mkdirSync(empty, { recursive: true });
Deno.env.set("REHEARSE_SHARED", empty);
// Every Deno that a test starts inherits this, and adds its own profiles.
const stages = testStages(`--coverage=${raw}`, "--coverage-raw-data-only");
const tallies = await runStages(stages);

const files = publishedModules();
pruneProfiles(raw, files.map((file) => root + file));
// By default Deno leaves out each name that ends in "test.ts", as "vitest.ts" does.
const report = ["deno", "coverage", "--exclude=^$", raw];
await mustRun([...report, "--lcov", `--output=${lcov}`]);
if (values.html) await mustRun([...report, "--html"]);
else rmSync(raw, { recursive: true });
rmSync(empty, { recursive: true });

const hits = parseLcov(Deno.readTextFileSync(lcov));
const sources = [];
for (const file of files) {
  const lines = hits.get(root + file);
  if (!lines?.size && !await hasCode(root + file)) continue;
  sources.push({ file, text: Deno.readTextFileSync(root + file), lines });
}
const { problems, summary } = judgeCoverage(sources, EXCLUSIONS);
console.log([...problems, summary].join("\n"));

// `.ci/run` has the slow tests run only here, and counts the others elsewhere.
conclude([
  ...tallies.map((tally, i) =>
    stages[i].name.startsWith("slow:")
      ? tally
      : { passed: 0, failed: tally.failed, skipped: 0 }
  ),
  tallyCommand({ success: problems.length === 0, output: summary }),
]);
