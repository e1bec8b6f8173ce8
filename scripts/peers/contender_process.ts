import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Order } from "../../bench/peers/contender.ts";
import type { Runtime } from "./install.ts";

const HANG_MS = 300_000;

/** A running `bench/peers/contender.ts`. */
export class ContenderProcess {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #lines: AsyncIterator<string>;
  readonly #closed: Promise<unknown>;
  #errors = "";

  constructor({ command: [program, ...flags] }: Runtime, cwd: string) {
    const child = spawn(program, [...flags, "contender.ts"], { cwd });
    child.stderr.on("data", (text) => this.#errors += text);
    // One that has died is reported by `ask`, with what it printed.
    child.stdin.on("error", () => {});
    this.#lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    this.#closed = new Promise((done) => child.on("close", done));
    this.#child = child;
  }

  /** Resolves to the figure, or rejects if the process dies or hangs. */
  async ask(order: Order): Promise<number> {
    const timer = setTimeout(() => {
      this.#errors += `It gave no answer in ${HANG_MS / 1000} s`;
      this.stop();
    }, HANG_MS);
    this.#child.stdin.write(`${JSON.stringify(order)}\n`);
    const { value } = await this.#lines.next();
    clearTimeout(timer);
    if (Number.isFinite(Number(value))) return Number(value);
    await this.stop();
    throw new Error(this.#errors || value || "It exited");
  }

  async stop(): Promise<void> {
    this.#child.kill("SIGKILL");
    await this.#closed;
  }
}
