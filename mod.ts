/**
 * Test LLM agents with no model, key or network.
 *
 * These are the everyday names. Each module's entry point has the rest, and
 * loads less.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import OpenAI from "openai";
 * import { fakeModel } from "@rehearse/kit";
 *
 * await using model = fakeModel(["31 C"]);
 * const client = new OpenAI({ fetch: model.fetch, apiKey: "unused" });
 * const { output_text } = await client.responses.create({
 *   model: "gpt-4o-mini",
 *   input: "How warm is Madrid?",
 * });
 *
 * assert.equal(output_text, "31 C");
 * ```
 *
 * @module
 */
export {
  cassettePath,
  openCassette,
  readCassette,
  withCassette,
} from "./cassette/mod.ts";
export {
  driveTools,
  expectCalls,
  fakeModel,
  fakeTool,
  manualClock,
  observe,
} from "./fakes/mod.ts";
export { sweepFaults } from "./fuzz/mod.ts";
