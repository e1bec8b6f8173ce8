// Plain JavaScript, so that Deno and Node run the same cases.
import assert from "node:assert/strict";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { setTimeout as delay } from "node:timers/promises";

const test = globalThis.Deno?.test ?? (await import("node:test")).test;

/** These bound a failure. A case that passes waits out neither. */
const HANG_MS = 180_000;
const RELEASE_POLLS = 500;

/**
 * Declares a case, which gets a folder of its own. It fails if it hangs, or
 * leaves a socket, server, timer or child process behind.
 */
export function stress(name, run) {
  test(name, async () => {
    const dir = fs.mkdtempSync(join(tmpdir(), "rehearse-stress-"));
    const timer = setTimeout(() => giveUp(name, "it hangs"), HANG_MS);
    let failure = "";
    try {
      await run(dir);
    } catch (error) {
      failure = `, after ${error?.stack}`;
      throw error;
    } finally {
      clearTimeout(timer);
      fs.rmSync(dir, { recursive: true, force: true });
      await eventually(() => assert.deepEqual(held(), []))
        .catch(() =>
          giveUp(name, `it left ${[...new Set(held())]} running${failure}`)
        );
    }
  });
}

/** What would keep this process from ending. */
function held() {
  return process.getActiveResourcesInfo()
    .filter((name) => /^(TCP|Process|Timeout)/.test(name));
}

/** Exits, as a runner would wait for ever on what the case still holds. */
function giveUp(name, reason) {
  console.error(`Cannot finish "${name}": ${reason}`);
  process.exit(1);
}

/** Retries an assertion about something that no event announces. */
export async function eventually(check) {
  for (let polls = 1;; polls++) {
    try {
      return check();
    } catch (error) {
      if (polls === RELEASE_POLLS) throw error;
    }
    await delay(10);
  }
}

/** A number that grows by one for each descriptor that is left open. */
export function descriptorLevel() {
  // Each takes the lowest number free, so enough of them fill every gap.
  const probes = times(128, () => fs.openSync(process.execPath));
  probes.forEach((probe) => fs.closeSync(probe));
  return Math.max(...probes);
}

export const times = (length, make) =>
  Array.from({ length }, (_, i) => make(i));

/** Runs `use` on a model or cassette, and closes it, which verifies it. */
export async function closing(opening, use) {
  const resource = await opening;
  let result;
  try {
    result = await use(resource);
  } catch (error) {
    await resource.close().catch(() => {});
    throw error;
  }
  await resource.close();
  return result;
}

/** A promise that resolves once `arrive` has been called `count` times. */
export function barrier(count) {
  let open;
  const all = new Promise((resolve) => open = resolve);
  const arrive = () => {
    if (--count === 0) open();
    return all;
  };
  return { all, arrive };
}
