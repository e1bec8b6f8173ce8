import { asObject } from "../../internal/base/json.ts";
import type { Project } from "./read_project.ts";
import { RUNNER_NAMES, type RunnerName, RUNNERS } from "./runners.ts";

const CHOOSE = `Choose with --runner: ${RUNNER_NAMES.join(", ")}`;

/**
 * The runner that a project's `test` script calls, or else the one that it
 * depends on, or else its runtime's own.
 *
 * @throws {Error} If that cannot be told.
 */
export function findRunner({ names, manifest, scripts }: Project): RunnerName {
  const [called] = scripts.flatMap((script) =>
    RUNNER_NAMES.filter((name) => RUNNERS[name].script.test(script))
  );
  if (called) return called;
  const depends = (name: string) =>
    [manifest.dependencies, manifest.devDependencies].some((list) =>
      name in asObject(list)
    );
  const installed = RUNNER_NAMES.slice(0, 2).filter(depends);
  if (installed.length === 1) return installed[0];
  const refuse = (reason: string) =>
    new Error(`Cannot tell the project's test runner: ${reason}`);
  if (installed.length > 1) {
    throw refuse(`it has both Vitest and Jest\n${CHOOSE}`);
  }
  const other = ["mocha", "ava", "jasmine", "tap"].find(depends);
  if (other) {
    throw refuse(
      `${other} has no adapter\n` +
        `Wrap its tests in withFakeModel() or withCassette(), or add another runner. ${CHOOSE}`,
    );
  }
  const has = (pattern: RegExp) => names.some((name) => pattern.test(name));
  if (has(/^deno\.jsonc?$/)) return "deno";
  if (has(/^(bunfig\.toml|bun\.lockb?)$/)) return "bun";
  if (has(/^package\.json$/)) return "node";
  throw refuse(
    `the folder has no package.json or deno.json\nRun it in the project's top folder. ${CHOOSE}`,
  );
}
