import { scheduler } from "node:timers/promises";
import { verifyLeftovers } from "../internal/http/seal/seal.ts";
import { readVariable } from "../internal/runtime/environment.ts";
import { onJestEvent } from "./jest_events.ts";

/** A runner's hook round all of a file's tests, and their other hooks. */
type AroundAll = (
  hook: (run: () => Promise<void>) => Promise<void>,
) => void;

/** Throws for what was never closed, and what was refused outside any test. */
export async function assertNoLeftovers(): Promise<void> {
  const error = await verifyLeftovers();
  if (error !== undefined) throw error;
}

/** Has Vitest or Bun fail a file for its leftovers. */
export function checkAroundAll(aroundAll: AroundAll): void {
  aroundAll(async (run) => {
    await run();
    await assertNoLeftovers();
  });
}

/** Has Jest fail a file for its leftovers, and for calls that lack an `await`. */
export function checkAfterJestRun(): void {
  onJestEvent(async ({ name, test }, state) => {
    // Jest can run a whole file in one turn of the event loop. A rejection would
    // then come to light when Jest no longer listens, and end the worker.
    const hasCodeRun = test
      ? name === "test_done"
      : /^(?:run_start|hook_success|hook_failure)$/.test(name);
    // Sinon's fake timers replace this module's `setImmediate`, but not this.
    if (hasCodeRun) await scheduler.yield();
    if (name !== "run_finish") return;
    const { unhandledErrors, unhandledRejectionErrorByPromise: rejected } =
      state;
    // Jest 30.0 reads these only after it has given its verdict.
    unhandledErrors.push(...rejected.values());
    rejected.clear();
    await assertNoLeftovers().catch((error) => unhandledErrors.push(error));
  });
}

/**
 * Has the runner that is loading this, if any, fail a file for its leftovers.
 * Vitest, Jest and Bun would not see the exit code that reports them otherwise.
 */
export function checkInAnyRunner(): void {
  const { __vitest_index__: vitest, Bun: bun } = globalThis as {
    __vitest_index__?: { aroundAll: AroundAll };
    Bun?: { main: string; jest(file: string): { aroundAll: AroundAll } };
  };
  const runner = vitest ?? bun?.jest(bun.main);
  try {
    if (runner !== undefined) checkAroundAll(runner.aroundAll);
    else if (readVariable("JEST_WORKER_ID")) checkAfterJestRun();
  } catch {
    // No tests are being collected, as under `bun run`.
  }
}
