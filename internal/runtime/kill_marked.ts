import fs from "node:fs";
import process from "node:process";
import { quietly } from "../base/quietly.ts";

/** Covers the coarseness of the kernel's timestamps. */
const SLACK_MS = 1000;

/**
 * Kills the descendants that left their process group, as daemons do. They are
 * known by a unique text that they inherited in their environment.
 *
 * It finds them in `/proc`, so it does nothing where that cannot be read.
 *
 * @param sinceMs When the first of them started. Older processes are not read.
 */
export function killMarked(mark: string, sinceMs: number): void {
  for (const pid of quietly(() => fs.readdirSync("/proc")) ?? []) {
    if (!/^\d+$/.test(pid)) continue;
    // A process may end at any moment, or be another user's.
    quietly(() => {
      if (fs.statSync(`/proc/${pid}`).mtimeMs < sinceMs - SLACK_MS) return;
      if (!fs.readFileSync(`/proc/${pid}/environ`).includes(mark)) return;
      process.kill(Number(pid), "SIGKILL");
    });
  }
}
