import { writeFileSync } from "node:fs";
import type { Order } from "../../bench/peers/contender.ts";
import {
  bareServer,
  type Endpoint,
  sendCompletion,
} from "../../bench/peers/traffic.ts";
import { mustRun } from "../run.ts";
import {
  type Case,
  FIRST_CASSETTE,
  FIRST_USES,
  GROWTH,
  growthTitle,
  IMPORT,
  IMPORTS,
  RECORDERS,
  SUITES,
  US,
} from "./cases.ts";
import { ContenderProcess } from "./contender_process.ts";
import type { Runtime } from "./install.ts";
import type { Figures, Results } from "./results.ts";

const ROUNDS = 15;
const SLICE_MS = 40;
/** Before a suite's first case, and before each later one. */
const WARM_UP_MS = [1500, 200];
/** For what takes a process, or seconds, each time. */
const SLOW_ROUNDS = 7;

type Work = Pick<Order, "contender" | "job" | "size" | "sliceMs">;
type Cases = Results["cases"];

/** Where contenders take turns: their folder, recordings and recorded server. */
export class Arena {
  readonly #folder: string;
  readonly #tapes = Deno.makeTempDirSync({ prefix: "rehearse-peers-" });
  readonly #origin: Promise<Endpoint>;
  #liveRequests = 0;

  constructor(folder: string) {
    this.#folder = folder;
    this.#origin = bareServer((body, response) => {
      this.#liveRequests++;
      sendCompletion(body, response);
    });
  }

  /** Has each recorder make its files. Nothing is timed, so all work at once. */
  async record(runtime: Runtime): Promise<void> {
    const children = RECORDERS.map(() =>
      new ContenderProcess(runtime, this.#folder)
    );
    try {
      await Promise.all(RECORDERS.map(async (contender, i) => {
        const child = children[i];
        for (const { size } of SUITES.replay) {
          await this.#ask(child, {
            contender,
            job: "record",
            size,
            sliceMs: 0,
          });
        }
      }));
    } finally {
      for (const child of children) await child.stop();
    }
  }

  /** Runs cases in order, each contender in one process throughout. */
  async race(runtime: Runtime, suite: readonly Case[]): Promise<Cases> {
    const children = new Map<string, ContenderProcess>();
    const out = new Map<string, Figures>();
    const turn = async (work: Work): Promise<number> => {
      const { contender } = work;
      if (out.has(contender)) return NaN;
      const child = children.get(contender) ??
        new ContenderProcess(runtime, this.#folder);
      children.set(contender, child);
      const before = this.#liveRequests;
      const figure = await this.#ask(child, work).catch(({ message }) => {
        console.error(`${contender} on ${runtime.name}: ${message}`);
        out.set(contender, "crashes");
        return NaN;
      });
      if (this.#liveRequests > before) out.set(contender, "goes live");
      return figure;
    };
    const cases: Cases = {};
    try {
      for (const [i, { title, job, size, contenders }] of suite.entries()) {
        for (const contender of contenders) {
          // The first turn loads the library and the file.
          for (const sliceMs of [0, WARM_UP_MS[Math.min(i, 1)]]) {
            await turn({ contender, job, size, sliceMs });
          }
        }
        const figures = await interleave(
          contenders,
          ROUNDS,
          (contender) => turn({ contender, job, size, sliceMs: SLICE_MS }),
        );
        cases[title] = Object.fromEntries(
          contenders.map((name) => [name, out.get(name) ?? figures[name]]),
        );
      }
    } finally {
      for (const child of children.values()) await child.stop();
    }
    return cases;
  }

  /** Times and weighs our own work at two sizes. */
  async grow(runtime: Runtime): Promise<Cases> {
    const cases: Cases = {};
    for (const growth of GROWTH) {
      const sizes = ["1×", "10×"];
      // Apart, so that neither collects the other's garbage.
      const children = sizes.map(() =>
        new ContenderProcess(runtime, this.#folder)
      );
      const turns = (rounds: number, sliceMs: Work["sliceMs"]) =>
        interleave(
          sizes,
          rounds,
          (name) =>
            this.#ask(children[sizes.indexOf(name)], {
              contender: US,
              job: growth.job,
              size: growth.size * parseInt(name),
              sliceMs,
            }),
        );
      try {
        await turns(1, 1000);
        cases[growthTitle(growth, "time")] = await turns(SLOW_ROUNDS, 150);
        cases[growthTitle(growth, "memory")] = await turns(3, "memory");
      } finally {
        for (const child of children) await child.stop();
      }
    }
    return cases;
  }

  /** Times imports, each in a new process that has imported nothing else. */
  async import({ command }: Runtime): Promise<Cases> {
    const programs = { ...FIRST_USES };
    for (const [name, specifiers] of Object.entries(IMPORTS)) {
      programs[name] = specifiers.map((s) => `await import("${s}");`).join("");
    }
    writeFileSync(`${this.#folder}/first.yaml`, FIRST_CASSETTE);
    const names = Object.keys(programs);
    const file = (name: string) => `import_${names.indexOf(name)}.js`;
    for (const name of names) {
      const lines = [
        "const start = performance.now();",
        programs[name],
        "console.log(performance.now() - start);",
        // Importing a peer can keep the process alive.
        "process.exit();",
      ];
      writeFileSync(`${this.#folder}/${file(name)}`, lines.join("\n"));
    }
    const time = async (name: string) =>
      parseFloat(await mustRun([...command, file(name)], this.#folder));
    // This fills the caches of the disk and of the runtime.
    await interleave(names, 1, time);
    return { [IMPORT]: await interleave(names, SLOW_ROUNDS, time) };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    (await this.#origin).close();
    await Deno.remove(this.#tapes, { recursive: true });
  }

  async #ask(child: ContenderProcess, work: Work): Promise<number> {
    const file = `${this.#tapes}/${work.contender}-${work.size}`;
    return child.ask({ ...work, file, url: (await this.#origin).url });
  }
}

/** Gives each a turn in every round, which a different one begins. */
async function interleave(
  names: readonly string[],
  rounds: number,
  turn: (name: string) => Promise<number>,
): Promise<Record<string, number[]>> {
  const figures = Object.fromEntries(names.map((n) => [n, [] as number[]]));
  for (let round = 0; round < rounds; round++) {
    for (let i = 0; i < names.length; i++) {
      const name = names[(round + i) % names.length];
      figures[name].push(await turn(name));
    }
  }
  return figures;
}
