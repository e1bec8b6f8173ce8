import assert from "node:assert/strict";
import { formatTally, tallyCommand, tallyTests } from "./tally.ts";

for (
  const [name, success, output, expected] of [
    [
      "Deno",
      false,
      "FAILED | 12 passed (3 steps) | 10 failed | 2 ignored (1s)",
      "12 passed, 10 failed, 2 skipped",
    ],
    [
      "node:test",
      true,
      "# pass 4\n# fail 0\n# skipped 0\n",
      "4 passed, 0 failed",
    ],
    [
      "Vitest",
      false,
      "      Tests  1 failed | 23 passed (24)",
      "23 passed, 1 failed",
    ],
    [
      "Jest",
      true,
      "Tests:       1 skipped, 23 passed, 24 total",
      "23 passed, 0 failed, 1 skipped",
    ],
    ["Bun", true, " 7 pass\n 0 fail\n", "7 passed, 0 failed"],
    [
      "a crash after passes",
      false,
      "ok | 2 passed | 0 failed",
      "2 passed, 1 failed",
    ],
    [
      "a run without tests",
      true,
      "ok | 0 passed | 0 failed",
      "0 passed, 1 failed",
    ],
  ]
) {
  Deno.test(`tallyTests() counts ${name}`, () => {
    assert.equal(formatTally(tallyTests({ success, output })), expected);
  });
}

Deno.test("tallyCommand() counts each command once", () => {
  const tallies = [true, true, false].map((success) =>
    tallyCommand({ success })
  );
  assert.equal(formatTally(...tallies), "2 passed, 1 failed");
});
