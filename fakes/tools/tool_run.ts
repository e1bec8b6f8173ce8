/**
 * How a call of a tool has ended, so far.
 *
 * - `pending`: the tool is still running.
 * - `returned`: it gave a `result`.
 * - `threw`: it failed with an `error`.
 * - `invalid`: its schema refused the input, so it did not run.
 * - `denied`: approval was refused, or a guardrail objected.
 */
export type ToolOutcome =
  | "pending"
  | "returned"
  | "threw"
  | "invalid"
  | "denied";

/** One call of a tool. */
export interface ToolRun<Input = unknown, Output = unknown> {
  /** The tool's name. */
  name: string;
  /** The call's id, if the caller gave one. */
  id?: string;
  /** The input. In an `invalid` call it need not be of this type. */
  input: Input;
  /** How the call has ended, so far. */
  outcome: ToolOutcome;
  /** What the tool returned. */
  result?: Output;
  /** What the tool or its schema threw. */
  error?: unknown;
}

/** What a tool is told about a call, apart from the input. */
export interface ToolContext {
  /** The call's id, if the caller gave one. */
  id?: string;
  /** Aborts when the caller gives up. */
  signal?: AbortSignal;
}

/** What OpenAI Agents tells the model, by default, when a tool throws. */
export const AGENTS_FAILURE =
  "An error occurred while running the tool. Please try again.";
