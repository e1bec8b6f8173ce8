import type { Inputs } from "./mutants.ts";

/** Writes a file in the run's own folder, and gives its path. */
export type Save = (name: string, content: string | Uint8Array) => string;

/** Something that must hold of every value that is read. It throws if not. */
export type Property<Input, Value> = (
  value: Value,
  input: Input,
) => unknown | Promise<unknown>;

/** One parser, what it is fed, and what must hold. */
export interface Target<Input = unknown, Value = unknown> {
  name: string;
  inputs: Inputs<Input>;
  /** Gives a value. It refuses by giving `undefined`, or as `refusal` says. */
  parse(
    input: Input,
    save: Save,
  ): Value | undefined | Promise<Value | undefined>;
  /** The message of each error that it may throw. Without this, it throws none. */
  refusal?: RegExp;
  properties?: readonly Property<Input, Value>[];
}

/** Checks a target's types, and forgets them so that it can go in a list. */
export function target<Input, Value>(definition: Target<Input, Value>): Target {
  return definition as Target;
}
