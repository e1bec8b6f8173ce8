// Leaves a rejection unhandled in a sweep, as a script and as a test file.
import process from "node:process";
import { fakeModel } from "@rehearse/kit/fakes";
import { sweepFaults } from "@rehearse/kit/fuzz";
import { sweepCases } from "../../support/runner_cases.js";

const name = "a sweep finds an unhandled rejection";
const run = sweepCases({ fakeModel, sweepFaults })[name];
if (process.env.NODE_ENV === "test") (await import("bun:test")).test(name, run);
else await run();
