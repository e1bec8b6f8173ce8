import type { Clock } from "@rehearse/kit/fakes";

/** Works after every `ms` until the signal aborts. A failure waits its turn. */
export async function repeat(
  clock: Clock,
  ms: number,
  signal: AbortSignal,
  work: () => Promise<unknown>,
): Promise<void> {
  while (!signal.aborted) {
    await clock.sleep(ms, signal).then(work).catch(() => {});
  }
}
