/**
 * Runs the usual checks, or the stages named (`lint`, `slow`, `consumer:node`,
 * `all`), one to a core. `--install=SPEC` gives the npm consumers another source
 * for the package than a fresh tarball, such as a git URL.
 */
import { parseArgs } from "node:util";
import { packTarball } from "./check/consumers.ts";
import { conclude, runStages, selectStages } from "./check/run_stages.ts";
import { listStages } from "./check/stages.ts";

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
const tallies = await runStages(selectStages(stages, positionals));
if (folder !== undefined) await Deno.remove(folder, { recursive: true });
conclude(tallies);
