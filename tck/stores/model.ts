/** A method's name, then its arguments. `["wait", ms]` advances the clock. */
export type StoreCall = readonly [method: string, ...args: unknown[]];

/** What a model is given to work out one call. */
export interface StoreModelStep<State> {
  /** The model's state, for the method to change. A refusal keeps changes. */
  state: State;
  /** The time, in milliseconds since 1970. */
  now: number;
  /**
   * What the store returned, for what a model cannot foresee, such as a fresh
   * token. A method that returns this accepts any result.
   */
  result: unknown;
  /** Notes that the sequence got somewhere that `reaches` lists. */
  reach(label: string): void;
}

/** What a model is given to choose the next call of a sequence. */
export interface StoreModelChoice<State> {
  /** The state so far, to be left as it is. */
  state: State;
  /** The time, in milliseconds since 1970. */
  now: number;
  /** One of the options. Shrinking moves towards the first. */
  pick<T>(...options: T[]): T;
}

/** What a store should do, as functions of plain data. */
export interface StoreModel<State> {
  /** The state of an empty store: an object that `structuredClone` can copy. */
  initial: State;
  /**
   * For each method of the store: the result that is due, or a thrown error
   * whose `kind` is the refusal that is due.
   */
  methods: Record<
    string,
    // deno-lint-ignore no-explicit-any
    (step: StoreModelStep<State>, ...args: any[]) => unknown
  >;
  /** The reads that show what a call may have changed. All run after each call. */
  reads(call: StoreCall): StoreCall[];
  /** Makes the next call of a generated sequence, legal or not. */
  choose(choice: StoreModelChoice<State>): StoreCall;
  /**
   * What the sequences must reach between them: `method: ok`, `method: kind`
   * for a refusal, or a label given to `reach()`.
   *
   * @default []
   */
  reaches?: readonly string[];
  /**
   * Turns the clock back to the start for `reads`, for a store whose reads
   * write an expiry that the call itself should have written.
   *
   * @default false
   */
  rewind?: boolean;
}

/** A model that only judges calls, and generates none. */
export type Oracle<State = unknown> =
  & Omit<StoreModel<State>, "choose">
  & Partial<Pick<StoreModel<State>, "choose">>
  & {
    /** Turns a method's result into the plain data that the model expects. */
    views?: Record<string, (result: never) => unknown>;
  };
