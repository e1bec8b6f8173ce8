import { spawn } from "node:child_process";
import { once } from "node:events";
import { root } from "../../scripts/project.ts";

/** A command that hangs fails its test, rather than stalling the suite. */
const HANG_MS = 60_000;
const FLAGS = [
  "--quiet",
  "--no-prompt",
  `--config=${root}deno.json`,
  ...["read", "write", "env", "sys", "run"].map((name) => `--allow-${name}`),
  "--allow-net=127.0.0.1,localhost",
];

/**
 * Starts `rehearse` as a real process. `until` waits for a pattern on standard
 * output, and `done` gives the exit code and all the output.
 */
export function startCli(
  args,
  { program = "cli/main.ts", flags = FLAGS, ...options } = {},
) {
  const child = spawn(Deno.execPath(), [
    "run",
    ...flags,
    root + program,
    ...args,
  ], { timeout: HANG_MS, killSignal: "SIGKILL", ...options });
  const text = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name]?.setEncoding("utf8").on("data", (data) => text[name] += data);
  }
  let ended = false;
  const done = once(child, "close").then(([code]) => {
    ended = true;
    return { code, ...text };
  });
  return {
    child,
    done,
    async until(pattern) {
      while (!pattern.test(text.stdout)) {
        if (ended) throw new Error(`No ${pattern} in ${JSON.stringify(text)}`);
        await Promise.race([once(child.stdout, "data"), done]);
      }
      return text.stdout.match(pattern);
    },
    stop(signal = "SIGTERM") {
      // After `child.kill()`, Deno reports the signal in place of the exit code.
      Deno.kill(child.pid, signal);
      return done;
    },
    async [Symbol.asyncDispose]() {
      child.kill("SIGKILL");
      await done;
    },
  };
}

/** Runs `rehearse` to its end. */
export function runCli(args, options) {
  return startCli(args, options).done;
}
