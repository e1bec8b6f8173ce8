/**
 * Runs `tests/stress/` on Deno, against the source, and on Node, against the
 * npm package. Words pick stages: `deno`, `node`, `node:saving`.
 */
import { cpSync, readdirSync, writeFileSync } from "node:fs";
import config from "../deno.json" with { type: "json" };
import { packTarball } from "./check/consumers.ts";
import { conclude, runStages, selectStages } from "./check/run_stages.ts";
import { type Stage, tests } from "./check/stages.ts";
import { tallyTests } from "./check/tally.ts";
import { root } from "./project.ts";
import { mustRun, run } from "./run.ts";

const FOLDER = "tests/stress";
const SUFFIX = "_stress.js";
/** The SDKs that the cases drive, which Node gets in the versions Deno has. */
const SDKS = [
  "openai",
  "@anthropic-ai/sdk",
  "@google/genai",
  "@aws-sdk/client-bedrock-runtime",
  "@smithy/fetch-http-handler",
] as const;

let project: string | undefined;
let installed: Promise<void> | undefined;

const names = readdirSync(root + FOLDER).filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length)).sort();
const stages = [...names.map(onDeno), ...names.map(onNode)];
const tallies = await runStages(selectStages(stages, Deno.args));
if (project !== undefined) await Deno.remove(project, { recursive: true });
conclude(tallies);

function onDeno(name: string): Stage {
  const file = `${FOLDER}/${name}${SUFFIX}`;
  return tests(`deno:${name}`, "--v8-flags=--expose-gc", file);
}

function onNode(name: string): Stage {
  return {
    name: `node:${name}`,
    async run() {
      project ??= Deno.makeTempDirSync({ prefix: "rehearse-stress-" });
      await (installed ??= install(project));
      return run([
        ...["node", "--expose-gc", "--test-reporter=tap"],
        ...["--import", `./${FOLDER}/load_untyped.js`],
        `${FOLDER}/${name}${SUFFIX}`,
      ], project);
    },
    tally: tallyTests,
  };
}

/** Makes a project in which nothing resolves to the checkout. */
async function install(folder: string): Promise<void> {
  const tarball = await packTarball(folder);
  for (const path of [FOLDER, "tests/support"]) {
    cpSync(root + path, `${folder}/${path}`, { recursive: true });
  }
  writeFileSync(`${folder}/package.json`, '{ "type": "module" }');
  await mustRun([
    ...["npm", "install", "--no-audit", "--no-fund", "--prefer-offline"],
    ...SDKS.map((name) => config.imports[name].slice("npm:".length)),
    tarball,
  ], folder);
}
