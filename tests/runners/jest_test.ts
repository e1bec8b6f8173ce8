import assert from "node:assert/strict";
import { fakeModel } from "@rehearse/kit/fakes";
import { rehearse, useCassette, useFakeModel } from "@rehearse/kit/jest";
import { checkInAnyRunner } from "../../runners/leftovers.ts";
import { RECORD, send, testFile } from "./support.ts";

const { file, saved } = testFile();
const handlers = [];
const state = {
  unhandledErrors: [],
  unhandledRejectionErrorByPromise: new Map(),
};

async function emit(name, fields?) {
  for (const handler of handlers) await handler({ name, ...fields }, state);
}

/** Runs a test as jest-circus does, and gives the messages of its errors. */
async function run(name, fn, { hook, failing } = {}) {
  const parent = { name: "agent", parent: { name: "ROOT_DESCRIBE_BLOCK" } };
  const test = { name, parent, fn, failing, errors: [] };
  await emit("test_started", { test });
  for (const callback of hook ? [hook, test] : [test]) {
    if (callback === hook) await emit("hook_start", { hook });
    try {
      await callback.fn();
    } catch (error) {
      test.errors.push([error, new Error("Where it was defined")]);
    }
  }
  await emit("test_done", { test });
  return test.errors.map((entry) => (entry[0] ?? entry).message);
}

const record = () => useCassette(RECORD).then(() => send());

Deno.test("rehearse() needs Jest's runner, for which register can wait", () => {
  assert.throws(() => rehearse(), /setupFilesAfterEnv, with Jest 30/);
  Deno.env.set("JEST_WORKER_ID", "1");
  checkInAnyRunner();
  Deno.env.delete("JEST_WORKER_ID");
  assert.throws(() => rehearse(), /runner is not loaded/);
  globalThis[Symbol.for("EVENT_HANDLERS")] = handlers;
  assert.equal(handlers.length, 1);
  globalThis[Symbol.for("$$jest-matchers-object")] = {
    state: { testPath: file },
  };
  rehearse();
  assert.throws(() => rehearse(), /called twice/);
});

Deno.test("only a test that passes, and is meant to, saves", async () => {
  assert.deepEqual(await run("passes", record), []);
  await run("is meant to fail", record, { failing: true });
  const errors = await run("disposes", async () => {
    await using _ = fakeModel(["unused"]);
    await record();
    throw new Error("Own");
  });
  assert.match(errors.join("|"), /^Own\|The fake model/);
  assert.deepEqual(await run("throws", () => assert.fail("Own")), ["Own"]);
  assert.deepEqual(
    ["agent passes", "agent is meant to fail", "agent disposes"].filter(saved),
    ["agent passes"],
  );
});

Deno.test("a hook belongs to each test that it runs for, and else to none", async () => {
  const hook = { fn: () => useFakeModel(["unused"]) };
  for (const name of ["first", "second"]) {
    assert.match((await run(name, () => {}, { hook })).join(), /unused/);
  }
  assert.throws(hook.fn, /no test/);
});

Deno.test("a file fails once for a fake that nothing closed", async () => {
  fakeModel(["unused"]);
  await emit("run_finish");
  assert.equal(state.unhandledErrors.length, 1);
  assert.match(state.unhandledErrors[0].message, /Nothing closed/);
});

Deno.test("a file fails once for a rejection that Jest gave to no test", async () => {
  const error = new Error("Unawaited");
  state.unhandledErrors = [];
  state.unhandledRejectionErrorByPromise.set({}, error);
  await emit("run_finish");
  assert.deepEqual(state.unhandledErrors, [error]);
});
