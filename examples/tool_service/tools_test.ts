// Real tools against a real socket, driven by a script in place of a model.
import assert from "node:assert/strict";
import { driveTools, manualClock } from "@rehearse/kit/fakes";
import { startService } from "./service.ts";
import { billingTools } from "./tools.ts";

const token = "test-token";
const refund = { name: "refund", input: { cents: 500, note: "Cold tea" } };
const invoice = (id) => ({ name: "getInvoice", input: { id } });
const toolsFor = ({ url }, options = {}) =>
  billingTools({ url, token, sleep: () => Promise.resolve(), ...options });

Deno.test("serialisation: input reaches the service, and its answer the model", async () => {
  await using service = startService({ token });
  const input = { cents: 500, note: 'Té "frío"\n🍵' };

  const [call] = await driveTools(toolsFor(service), [{ ...refund, input }]);

  assert.deepEqual([...service.refunds.values()], [{ id: "re_1", ...input }]);
  assert.equal(call.text, JSON.stringify({ id: "re_1", ...input }));
});

Deno.test("serialisation: invalid input never leaves the process", async () => {
  await using service = startService({ token });

  const [call] = await driveTools(toolsFor(service), [
    { ...refund, input: { cents: "5", note: "" }, expect: "invalid" },
  ]);

  assert.match(call.error.message, /input\.cents/);
  assert.deepEqual(service.log, []);
});

Deno.test("authentication: a wrong token fails once, and stays out of the error", async () => {
  await using service = startService({ token });
  const tools = toolsFor(service, { token: "stale-token" });

  const [{ error }] = await driveTools(tools, [refund]);

  assert.equal(error.kind, "auth");
  assert.doesNotMatch(error.message, /stale-token/);
  assert.deepEqual(service.log, ["POST /refunds"]);
});

Deno.test("approval: a large refund is paid only once it is approved", async () => {
  await using service = startService({ token });
  const large = { ...refund, input: { cents: 99_900, note: "All of it" } };

  await driveTools(toolsFor(service), [
    { ...large, approve: false, expect: "denied" },
  ]);
  assert.deepEqual(service.log, []);

  await driveTools(toolsFor(service), [{ ...large, approve: true }]);
  assert.equal(service.refunds.size, 1);
});

Deno.test("idempotency: a call that is replayed pays once", async () => {
  await using service = startService({ token });

  const transcript = await driveTools(toolsFor(service), [
    { ...refund, id: "call_a" },
    { ...refund, id: "call_a" },
    { ...refund, id: "call_b" },
  ]);

  const ids = transcript.map(({ result }) => result.id);
  assert.deepEqual(ids, ["re_1", "re_1", "re_2"]);
});

Deno.test("retry: lost answers are retried with back-off, and pay once", async () => {
  await using service = startService({ token, lostAnswers: 2 });
  const clock = manualClock();

  const running = driveTools(toolsFor(service, { sleep: clock.sleep }), [
    { ...refund, expect: "returned" },
  ]);
  assert.deepEqual([await clock.next(), await clock.next()], [1000, 2000]);
  await running;

  assert.equal(service.log.length, 3);
  assert.equal(service.refunds.size, 1);
});

Deno.test("job polling: an export is polled until it is done", async () => {
  await using service = startService({ token });

  const [, ...polls] = await driveTools(toolsFor(service), [
    { name: "startExport" },
    {
      name: "getExport",
      input: ([started]) => ({ id: started.result.id }),
      until: ({ result }) => result.state === "done",
    },
  ]);

  const states = polls.map(({ result }) => result.state);
  assert.deepEqual(states, ["running", "running", "done"]);
});

Deno.test("response limits: a huge answer does not reach the model", async () => {
  await using service = startService({ token });

  const [small, huge] = await driveTools(toolsFor(service), [
    invoice("small"),
    invoice("huge"),
  ]);

  assert.deepEqual(small.result, { lines: ["Tea"] });
  assert.equal(huge.error.kind, "tooLarge");
});

Deno.test("error classification: only the server's faults are retried", async () => {
  await using service = startService({ token });

  const transcript = await driveTools(toolsFor(service), [
    invoice("missing"),
    invoice("broken"),
  ]);

  const kinds = transcript.map(({ error }) => error.kind);
  assert.deepEqual(kinds, ["notFound", "unavailable"]);
  assert.deepEqual(service.log, [
    "GET /invoices/missing",
    ...Array(3).fill("GET /invoices/broken"),
  ]);
});
