import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { fakeModel } from "@rehearse/kit/fakes";
import { sweepFaults } from "@rehearse/kit/fuzz";
import {
  assertClosed,
  sayHello,
  sweepCases,
} from "../../support/runner_cases.js";
import { cassetteFor } from "./cassette.js";

describe("agent", () => {
  let used;
  test("says hello", async (t) => {
    const tape = await cassetteFor(t, import.meta.url);
    used = tape;
    assert.equal(await sayHello(tape.fetch), "Hello!");
  });
  test("has its cassette closed", () => assertClosed(used));
});

const cases = sweepCases({ fakeModel, sweepFaults });
for (const [name, run] of Object.entries(cases)) test(name, run);
