import assert from "node:assert/strict";
import fc from "fast-check";
import { matchSpans } from "../base/spans.ts";
import { longRunFinder } from "./long_runs.ts";

Deno.test("longRunFinder() finds just the runs that a pattern would", () => {
  const find = longRunFinder(/[a-]/, 3);
  const unit = fc.constantFrom(..."aaa--b áš");
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 30, size: "max" }), (text) => {
      assert.deepEqual(find(text), matchSpans(text, /[a-]{3,}/g));
    }),
    { seed: 1, numRuns: 300 },
  );
});
