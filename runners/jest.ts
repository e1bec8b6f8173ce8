/**
 * Cassettes and fakes for Jest.
 *
 * @example
 * ```ts ignore
 * import { rehearse, useCassette } from "@rehearse/kit/jest";
 *
 * rehearse();
 *
 * test("says hello", async () => {
 *   await useCassette();
 *   expect(await sayHello()).toBe("Hello!");
 * });
 * ```
 *
 * @module
 */
import { sealProcess } from "../internal/http/seal/seal.ts";
import {
  hasJestEvents,
  type JestBlock,
  type JestCallback,
  type JestTest,
  onJestEvent,
} from "./jest_events.ts";
import { checkAfterJestRun } from "./leftovers.ts";
import {
  calledTwice,
  checkRehearseOptions,
  type RehearseOptions,
} from "./options.ts";
import { TestRun } from "./test_run.ts";
import { unwrapError } from "./unwrap_error.ts";

export { useCassette, useFakeModel } from "./use.ts";

export type { RehearseOptions, UseCassetteOptions } from "./options.ts";

/** Jest loads this module afresh for each test file. */
let isSetUp = false;

/**
 * Seals the tests, and lets each call {@linkcode useCassette} and
 * {@linkcode useFakeModel}. Call it once, in a file of `setupFilesAfterEnv` or
 * at the top of a test file.
 *
 * @param options What holds for every test.
 */
export function rehearse(options: RehearseOptions = {}): void {
  if (!hasJestEvents()) {
    throw new Error(
      "Cannot set up Rehearse: Jest's runner is not loaded\n" +
        "Call rehearse() from setupFilesAfterEnv, with Jest 30 or later",
    );
  }
  checkRehearseOptions(options);
  if (isSetUp) throw calledTwice();
  isSetUp = true;
  sealProcess();
  const open = new Map<JestTest, TestRun>();
  const wrapped = new WeakSet<JestCallback>();
  const wrap = (callback: JestCallback, find: () => TestRun | undefined) => {
    if (wrapped.has(callback)) return;
    wrapped.add(callback);
    // A proxy keeps its number of parameters, by which Jest passes `done`.
    callback.fn = new Proxy(callback.fn, {
      apply(fn, self, args) {
        const call = () => fn.apply(self, args);
        const run = find();
        return run ? run.enter(call) : call();
      },
    });
  };
  // Jest runs no hook for a concurrent test, and the others one at a time.
  const findHooked = () => [...open].find(([test]) => !test.concurrent)?.[1];
  onJestEvent(async ({ name, test, hook }) => {
    if (name === "hook_start") wrap(hook, findHooked);
    else if (name === "test_started") {
      const file = testPath();
      const run = new TestRun(
        { file, titles: titlesOf(test), id: test },
        options,
      );
      open.set(test, run);
      wrap(test, () => open.get(test));
      await run.start().catch((error) => test.errors.push(error));
    } else if (name === "test_done") {
      const run = open.get(test)!;
      open.delete(test);
      await finish(run, test);
    }
  });
  // After that handler, which waits for a cassette that may yet fail to open.
  checkAfterJestRun();
}

async function finish(run: TestRun, test: JestTest): Promise<void> {
  // One that is meant to fail has no errors if it did.
  if (test.failing) return run.skip();
  if (test.errors.length === 0) {
    return run.pass().catch((error) => void test.errors.push(error));
  }
  // Jest pairs an error with another, whose stack is the test's definition.
  const thrown = (entry: unknown) => Array.isArray(entry) ? entry[0] : entry;
  const errors = test.errors.flatMap((entry) => {
    const parts = unwrapError(thrown(entry));
    return parts.length > 1 ? parts : [entry];
  });
  const cause = await run.fail(...errors.map(thrown));
  test.errors = errors.concat(cause ?? []);
}

function titlesOf({ name, parent }: JestBlock): string[] {
  return parent ? [...titlesOf(parent), name] : [];
}

/** As `expect.getState()` has it. With `injectGlobals` off there is no `expect`. */
function testPath(): string {
  return Reflect.get(globalThis, Symbol.for("$$jest-matchers-object")).state
    .testPath;
}
