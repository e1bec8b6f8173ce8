import { join, posix } from "node:path";
import { requireText } from "../../internal/runtime/read_text.ts";
import type { RunnerName } from "./runners.ts";

const TEST_FILE = /(?:[._]spec|(?:^|[/._])test)\.[cm]?[jt]s(?=x?$)/;
/** Build output, and tests that another runner takes. */
const ELSEWHERE = /(^|\/)(dist|build|out|coverage|vendor|e2e)\//;
const INNER_PROJECT = /\/(package\.json|deno\.jsonc?)$/;

/**
 * Beside a test of the project's and named like it, so that the runner finds it.
 *
 * @param paths The files in `folder`, from there.
 */
export function placeExample(
  runner: RunnerName,
  folder: string,
  paths: string[],
): { path: string; commonJs: boolean } {
  const inner = new Set(
    paths.filter((path) => INNER_PROJECT.test(path)).map(posix.dirname),
  );
  const isOwn = (path: string): boolean =>
    path === "." || (!inner.has(path) && isOwn(posix.dirname(path)));
  const tests = paths.filter((path) =>
    TEST_FILE.test(path) && !ELSEWHERE.test(path) && isOwn(path)
  );
  const named = (pattern: RegExp) =>
    tests.find((path) => pattern.test(posix.basename(path)));
  // A plain `test.ts` comes last, as it is no test to some runners.
  const other = named(/^rehearse[._]/) ?? named(/^(?!test\.)/) ??
    tests[0];
  if (other === undefined) {
    const ending = { deno: "_test.ts", jest: ".test.cjs" }[runner as string];
    const path = `rehearse${ending ?? ".test.mjs"}`;
    return { path, commonJs: runner === "jest" };
  }
  const commonJs = !/ts.?$/.test(other) &&
    !/^import\b/m.test(requireText(join(folder, other), "test").text);
  let [ending] = TEST_FILE.exec(`.${posix.basename(other)}`)!;
  // Only Jest's set-up can be required.
  if (commonJs && runner !== "jest") ending = ending.replace(/c?js$/, "mjs");
  return {
    path: posix.join(posix.dirname(other), `rehearse${ending}`),
    commonJs: commonJs && runner === "jest",
  };
}
