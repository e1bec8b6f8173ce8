import type { RunKey } from "@rehearse/kit/fakes";
import type { WorkerContext, WorkflowWorker } from "@rehearse/kit/tck";
import { execute } from "./execute.ts";
import { repeat } from "./repeat.ts";
import { Tenure } from "./tenure.ts";

/** How long aborted steps get to record that they were cancelled. */
const GRACE_MS = 100;

const nameOf = (run: RunKey) => JSON.stringify([run.workflow, run.runId]);

/** The least worker that passes the contract. It starts and stops once. */
export class ReferenceWorker implements WorkflowWorker {
  readonly #context: WorkerContext;
  readonly #runs = new Map<string, { tenure: Tenure; done: Promise<void> }>();
  readonly #intake = new AbortController();
  readonly #pulse = new AbortController();
  #starting?: Promise<void>;
  #stopping?: Promise<void>;
  #polling?: Promise<void>;
  #beating?: Promise<void>;
  #crashed = false;

  constructor(context: WorkerContext) {
    this.#context = context;
  }

  start(): Promise<void> {
    if (this.#stopping) return Promise.resolve();
    return this.#starting ??= this.#start();
  }

  shutdown(budgetMs: number): Promise<void> {
    return this.#stopping ??= this.#drain(budgetMs);
  }

  owns(run: RunKey): boolean {
    return this.#runs.get(nameOf(run))?.tenure.lease !== undefined;
  }

  /** Stops dead, leaving leases and the registration to run out. */
  crash(): void {
    this.#crashed = true;
    this.#intake.abort();
    this.#pulse.abort();
    this.#abortRuns();
  }

  async #start(): Promise<void> {
    const { id, registry, clock, pollMs, heartbeatMs, announce } =
      this.#context;
    try {
      await registry.register(id);
    } catch (error) {
      // The registration may have been made, and only its reply lost.
      await registry.deregister(id).catch(() => {});
      this.#starting = undefined;
      throw error;
    }
    if (this.#intake.signal.aborted) return;
    this.#polling = repeat(
      clock,
      pollMs,
      this.#intake.signal,
      () => this.#poll(),
    );
    this.#beating = repeat(
      clock,
      heartbeatMs,
      this.#pulse.signal,
      () => registry.heartbeat(id),
    );
    announce({ type: "started" });
  }

  async #poll(): Promise<void> {
    for (const run of await this.#context.poll()) {
      const name = nameOf(run);
      if (this.#intake.signal.aborted || this.#runs.has(name)) continue;
      const tenure = new Tenure(this.#context, run);
      const done = this.#work(tenure).finally(() => this.#runs.delete(name));
      this.#runs.set(name, { tenure, done });
    }
  }

  async #work(tenure: Tenure): Promise<void> {
    const type = await tenure.acquire()
      .then((owned) => owned ? execute(this.#context, tenure) : undefined)
      .catch(() =>
        tenure.work.signal.aborted ? "cancelled" as const : "failed" as const
      );
    if (this.#crashed) return;
    if (type) this.#context.announce({ type, run: tenure.run });
    await tenure.release();
  }

  async #drain(budgetMs: number): Promise<void> {
    const { id, registry, clock, announce } = this.#context;
    const began = clock.monotonic();
    this.#intake.abort();
    await this.#starting?.catch(() => {});
    await this.#polling;
    const elapsedMs = clock.monotonic() - began;
    await this.#awaitRuns(Math.max(budgetMs - elapsedMs, 1));
    this.#abortRuns();
    await this.#awaitRuns(GRACE_MS);
    this.#pulse.abort();
    await this.#beating;
    await registry.deregister(id);
    announce({ type: "stopped" });
  }

  async #awaitRuns(limitMs: number): Promise<void> {
    const timer = new AbortController();
    const all = Promise.all([...this.#runs.values()].map(({ done }) => done));
    await Promise.race([all, this.#context.clock.sleep(limitMs, timer.signal)]);
    timer.abort();
  }

  #abortRuns(): void {
    for (const { tenure } of this.#runs.values()) tenure.work.abort();
  }
}
