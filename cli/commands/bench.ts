import type { CommandTable } from "../command.ts";

/** The commands of `rehearse bench`, in the order of its help. */
export const BENCH_COMMANDS: CommandTable = {
  run: {
    summary: "Time workloads, and print the result as JSON",
    load: () => import("./bench/run.ts"),
  },
  check: {
    summary: "Hold workloads against their baseline",
    load: () => import("./bench/check.ts"),
  },
  update: {
    summary: "Write the baseline of some workloads",
    load: () => import("./bench/update.ts"),
  },
};
