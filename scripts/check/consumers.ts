/**
 * Projects that use the package as users do: one folder of `tests/consumers/`
 * each, run in a copy so that nothing resolves to the checkout by accident.
 *
 * With a `package.json`, it gets the packed tarball and runs `npm test`. With a
 * `deno.json`, it links to the files that JSR would get and runs its task
 * `test`. Both may import `../../support/` and read `../../../deno.json`.
 * One whose `engines.node` is newer than the Node on the path is skipped.
 */
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { publishedFiles, root } from "../project.ts";
import { mustRun, type Run, run } from "../run.ts";

/** The names of the consumer projects. */
export function listConsumers(): string[] {
  return readdirSync(`${root}tests/consumers`).sort();
}

/** Whether the Node on the path is too old for a consumer project. */
export async function needsNewerNode(name: string): Promise<boolean> {
  const manifest = `${root}tests/consumers/${name}/package.json`;
  if (!existsSync(manifest)) return false;
  const { engines } = JSON.parse(readFileSync(manifest, "utf8"));
  if (engines?.node === undefined) return false;
  const major = (version: string): number => Number(version.match(/\d+/));
  return major(await mustRun(["node", "--version"])) < major(engines.node);
}

/**
 * Installs the package in a consumer project and runs its tests.
 *
 * @param install Gives what `npm install` is to fetch the package from.
 */
export async function runConsumer(
  name: string,
  install: () => Promise<string>,
): Promise<Run> {
  const copy = await Deno.makeTempDir({ prefix: "rehearse-consumer-" });
  try {
    const project = `tests/consumers/${name}`;
    for (const path of [project, "tests/support", ...publishedFiles()]) {
      cpSync(root + path, `${copy}/${path}`, { recursive: true });
    }
    const cwd = `${copy}/${project}`;
    if (!existsSync(`${cwd}/package.json`)) {
      return await run(["deno", "task", "test"], cwd);
    }
    const flags = ["--no-audit", "--no-fund", "--prefer-offline"];
    await mustRun(["npm", "install", ...flags, await install()], cwd);
    return await run(["npm", "test"], cwd);
  } finally {
    await Deno.remove(copy, { recursive: true });
  }
}

/**
 * Packs the npm package into an empty folder, and resolves to the tarball's
 * path. If `REHEARSE_TARBALL` names one, as under `.ci/run`, it is that one.
 */
export async function packTarball(folder: string): Promise<string> {
  const given = Deno.env.get("REHEARSE_TARBALL");
  if (given) return resolve(given);
  // Its `prepare` script builds, which npm 10 runs even if told not to.
  await mustRun(
    ["npm", "pack", "--ignore-scripts=false", "--pack-destination", folder],
  );
  return `${folder}/${readdirSync(folder)[0]}`;
}
