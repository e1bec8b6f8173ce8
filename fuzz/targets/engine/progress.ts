// What the main thread and the worker tell each other.
import process from "node:process";
import { MAX_INPUT_BYTES } from "./mutants.ts";

/** One target to run. */
export interface Job {
  /** The URL of a module that exports `TARGETS`. */
  module: string;
  name: string;
  runs: number;
  seed: number;
  folder: string;
  shared: SharedArrayBuffer;
}

/** How it went. */
export interface Outcome {
  runs: number;
  /** How many inputs gave a value, and so reached the properties. */
  accepted: number;
  cpuMs: number;
  failure?: { input: string; error: string };
}

/** The processor time that this process has used. */
export function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

const COUNT = 0;
const LENGTH = 1;
const encoder = new TextEncoder();

/** The input in hand, in memory that can be read while the worker is stuck. */
export class Progress {
  readonly shared: SharedArrayBuffer;
  readonly #numbers: Int32Array;
  readonly #text: Uint8Array;

  /** Escaped, a byte takes up to six characters. */
  constructor(shared = new SharedArrayBuffer(8 * MAX_INPUT_BYTES)) {
    this.shared = shared;
    this.#numbers = new Int32Array(shared, 0, 2);
    this.#text = new Uint8Array(shared, 8);
  }

  begin(input: string): void {
    this.#numbers[LENGTH] = encoder.encodeInto(input, this.#text).written;
    Atomics.add(this.#numbers, COUNT, 1);
  }

  /** How many inputs have been begun. */
  get count(): number {
    return Atomics.load(this.#numbers, COUNT);
  }

  get input(): string {
    return new TextDecoder().decode(this.#text.slice(0, this.#numbers[LENGTH]));
  }
}
