import { describe, expect, test, vi } from "vitest";
import { fakeModel } from "@rehearse/kit/fakes";
import { sweepFaults } from "@rehearse/kit/fuzz";
import { useCassette } from "@rehearse/kit/vitest";
import {
  assertClosed,
  assertRemedy,
  sayHello,
  sweepCases,
} from "../../support/runner_cases.js";

describe("agent", () => {
  let used;
  test("says hello", async () => {
    const tape = used = await useCassette();
    expect(await sayHello(tape.fetch)).toBe("Hello!");
  });
  test("has its cassette closed", () => assertClosed(used));
});

const cases = sweepCases({ fakeModel, sweepFaults });
for (const [name, run] of Object.entries(cases)) test(name, run);

test("a sweep ends under fake timers", async () => {
  vi.useFakeTimers();
  try {
    await cases["a sweep finds a leaked body"]();
  } finally {
    vi.useRealTimers();
  }
});

test("a miss says how to record this file alone", async () => {
  const path = "cassettes/agent.test/agent-says-hello.yaml";
  await assertRemedy(
    await useCassette({ path }),
    "npx vitest run ./agent.test.js",
  );
});
