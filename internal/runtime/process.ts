import { closeSync } from "node:fs";
import process from "node:process";
import { setTimeout } from "node:timers";
import { isatty } from "node:tty";

/** Where a program writes. */
export type Channel = "stdout" | "stderr";

/** How long a finished program may be kept alive by what it left open. */
const LINGER_MS = 500;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Whether the runtime was told to run this module. Node 20 never says so. */
export function isMain(meta: object): boolean {
  return "main" in meta && meta.main === true;
}

/** The path of the file that the runtime was told to run. */
export function mainFile(): string {
  return process.argv[1];
}

/** The command that starts this program again, with these permissions on Deno. */
export function ownCommand(...permissions: string[]): string[] {
  const { deno, bun } = process.versions;
  const runtime = deno
    ? ["deno", "run", ...permissions]
    : [bun ? "bun" : "node"];
  return [...runtime, mainFile()];
}

/** Runs `main` on this process's arguments, and exits with its result. */
export function runProgram(main: (args: string[]) => Promise<number>): void {
  // The exit code if the event loop empties before `main` has returned.
  process.exitCode = 2;
  process.once("beforeExit", reportStall);
  let lostOutput = false;
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", ({ code, message }: NodeJS.ErrnoException) => {
      // A reader that has seen enough, such as `head`, changes no verdict.
      if (code === "EPIPE" || lostOutput) return;
      lostOutput = true;
      process.exitCode = 2;
      write("stderr", `Cannot write the output: ${message}\n`);
    });
  }
  main(process.argv.slice(2)).then((code) => {
    process.off("beforeExit", reportStall);
    // Not `process.exit()`, which would cut off output that is still queued.
    if (!lostOutput) process.exitCode = code;
    // Users' code, such as a scenario, may have left a timer or socket open.
    setTimeout(exitOnceFlushed, LINGER_MS).unref();
  });
}

function reportStall(): void {
  write(
    "stderr",
    "Cannot finish: it awaits a promise that nothing will settle\n",
  );
}

function exitOnceFlushed(): void {
  process.stdout.write(
    "",
    () => process.stderr.write("", () => process.exit()),
  );
}

/** Writes text as it is. */
export function write(channel: Channel, text: string): void {
  try {
    process[channel].write(text);
  } catch (error) {
    // Deno throws some of the failures that Node emits.
    process[channel].emit("error", error);
  }
}

/**
 * Resolves at the next SIGINT, SIGTERM or SIGHUP. A second SIGINT or SIGTERM
 * kills as usual. SIGHUP does not, as a terminal that closes may send two.
 */
export function nextStopSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      process.off("SIGINT", stop).off("SIGTERM", stop);
      resolve();
    };
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
  });
}

/**
 * Resolves at a signal to stop, and lets a second one pass. Under `npx`, one
 * Ctrl-C arrives twice, which would cut saving short and orphan a server.
 */
export function untilStopped(): Promise<void> {
  // At exit Node 20 restores each terminal, and aborts if one has gone.
  const terminals = [0, 1, 2].filter((fd) => isatty(fd));
  const closeLost = () =>
    terminals.filter((fd) => !isatty(fd)).forEach((fd) => closeSync(fd));
  process.once("exit", closeLost);
  return nextStopSignal().then(() => void nextStopSignal());
}
