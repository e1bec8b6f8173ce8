import { cpuMs, type Job, type Outcome, Progress } from "./progress.ts";

/** How long one input may take before it counts as a hang. */
export interface Patience {
  /** For a loop. Processor time, so that a busy machine fails nothing. */
  cpuMs: number;
  /** For a promise that never settles, which uses none. */
  clockMs: number;
}

/** Runs the targets of a module in a worker, and watches it for a hang. */
export class Fuzzer implements Disposable {
  readonly #module: string;
  readonly #patience: Patience;
  readonly #folder = Deno.makeTempDirSync({ prefix: "rehearse-fuzz-" });
  #worker?: Worker;

  constructor(
    module: string,
    patience: Patience = { cpuMs: 5000, clockMs: 120_000 },
  ) {
    this.#module = module;
    this.#patience = patience;
  }

  /** Runs a target's corpus, and then `runs` inputs or until one fails. */
  async run(name: string, runs: number, seed: number): Promise<Outcome> {
    const worker = this.#worker ??= new Worker(
      import.meta.resolve("./worker.ts"),
      { type: "module" },
    );
    const progress = new Progress();
    const { promise, resolve } = Promise.withResolvers<Outcome>();
    const started = cpuMs();
    const abandon = (error: string) => {
      this.#stop();
      const failure = { input: progress.input, error };
      const used = cpuMs() - started;
      resolve({ runs: progress.count, accepted: 0, cpuMs: used, failure });
    };
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      abandon(`Nothing caught this: ${event.message}`);
    };
    let last = { count: 0, cpuMs: 0, clockMs: 0 };
    const watchdog = setInterval(() => {
      const { count } = progress;
      const now = { count, cpuMs: cpuMs(), clockMs: performance.now() };
      if (count === 0 || count !== last.count) last = now;
      for (const kind of ["cpuMs", "clockMs"] as const) {
        if (now[kind] - last[kind] <= this.#patience[kind]) continue;
        abandon(`It hangs: no answer after ${this.#patience[kind]} ms`);
      }
    }, 100);
    const [module, folder] = [this.#module, this.#folder];
    const { shared } = progress;
    const job: Job = { module, name, runs, seed, folder, shared };
    worker.postMessage(job);
    return await promise.finally(() => clearInterval(watchdog));
  }

  [Symbol.dispose](): void {
    this.#stop();
    Deno.removeSync(this.#folder, { recursive: true });
  }

  #stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}

/** A failure, with the command that meets it again. */
export function describeFailure(
  name: string,
  seed: number,
  { runs, failure }: Outcome,
): string {
  return `${failure!.error}\nInput: ${failure!.input}\n` +
    `Rerun: deno task fuzz ${Math.max(runs, 1)} ${name} --seed=${seed}`;
}
