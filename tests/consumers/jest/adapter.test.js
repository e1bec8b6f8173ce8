import {
  checkCases,
  checkLeftovers,
  runBesideProvider,
} from "../../support/check_adapter.js";
import { checkInit } from "../../support/check_init.js";

const command = (
  project,
) => ["node_modules/.bin/jest", "--selectProjects", project];

test(
  "the adapter gives each case its verdict",
  () => checkCases(command("cases"), /● agent › (.+)/g),
  120_000,
);

test(
  "a call that fails with no await fails its test, and spares the worker",
  async () => {
    const { code, output } = await runBesideProvider(command("unawaited"));
    expect(output).toMatch(/● has a bad option\s+.*options.mood/);
    expect(output).toMatch(/no test that rehearse\(\) covers/);
    expect(output).toMatch(/3 failed, 1 passed/);
    expect(code).toBe(1);
  },
  120_000,
);

test.each(["adapter", "register"])(
  "leftovers fail the run, with the %s",
  (project) => checkLeftovers(command(project)),
  120_000,
);

test.each([
  ["a new project", {
    "package.json": '{ "devDependencies": { "jest": "30" } }',
  }, /1 passed/],
  ["one on ts-jest", {
    "package.json":
      '{ "scripts": { "test": "jest" }, "jest": { "preset": "ts-jest" } }',
    "tsconfig.json":
      '{ "compilerOptions": { "module": "node16", "isolatedModules": true } }',
    "src/a.test.ts": 'test("a", () => {});',
  }, /2 passed/],
])(
  "init's example passes in %s",
  (_, files, passed) =>
    checkInit(files, {
      runner: ["../../node_modules/.bin/jest", "-i"],
      passed,
    }),
  120_000,
);
