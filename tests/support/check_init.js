/** Has a real runner run what `rehearse init` writes, and follows its advice. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, resolve } from "node:path";
import process from "node:process";

const CASSETTE = `version: 1
interactions:
  - request: { method: GET, uri: "http://127.0.0.2/greeting" }
    response: { status: 204 }
`;

/**
 * @param files The project, which lies in the consumer's and uses its packages.
 * @param rehearse The command line of `rehearse`.
 * @param runner The command line that runs the project's tests.
 * @param passed What the runner prints of the tests that passed.
 * @param plainTest The runner's own `test`, if only a flag can seal its tests.
 */
export function checkInit(files, { rehearse, runner, passed, plainTest }) {
  const project = resolve("cases/new");
  const { NODE_TEST_CONTEXT: _, FORCE_COLOR: __, ...inherited } = process.env;
  const run = ([command, ...args], { cwd = project, status = 0 } = {}) => {
    const env = { ...inherited, NO_COLOR: "1" };
    const done = spawnSync(command, args, { cwd, env, encoding: "utf8" });
    assert.equal(done.status, status, done.stdout + done.stderr);
    return done.stdout + done.stderr;
  };
  const write = (path, text) => {
    mkdirSync(dirname(`${project}/${path}`), { recursive: true });
    writeFileSync(`${project}/${path}`, text);
  };
  try {
    for (const [path, text] of Object.entries(files)) write(path, text);
    const said = run([
      ...rehearse ?? [resolve("node_modules/.bin/rehearse")],
      "init",
    ]);
    assert.match(run(runner), passed);

    // Git may run the driver far from where the kit is installed.
    run(["git", "init", "--quiet"]);
    run(["sh", "-c", said.match(/git config .*/)[0]]);
    const driver = run(["git", "config", "diff.rehearse.textconv"]).trim();
    write("a.yaml", CASSETTE);
    const shown = run(["sh", "-c", `${driver} "$0"`, `${project}/a.yaml`], {
      cwd: tmpdir(),
    });
    assert.match(shown, /GET http:\/\/127\.0\.0\.2\/greeting/);

    if (!plainTest) return;
    assert.match(run(["sh", "-c", said.match(/example: (.*)/)[1]]), passed);
    write(
      "plain.test.mjs",
      `${plainTest}("swallows", () => fetch("http://127.0.0.2:4/").catch(() => {}));`,
    );
    const flag = said.match(/the flag (.*)/)[1].split(" ");
    const sealed = run([...runner, ...flag, "plain.test.mjs"], { status: 1 });
    assert.match(sealed, /GET http:\/\/127\.0\.0\.2:4\//);
  } finally {
    rmSync(project, { recursive: true });
  }
}
