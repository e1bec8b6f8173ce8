import assert from "node:assert/strict";
import { mock } from "node:test";
import { say } from "../tests/support/chat.ts";
import { fakeModel, manualClock } from "./mod.ts";

Deno.test("manualClock() wakes sleepers in order, each at its own time", async () => {
  const { sleep, now, advance } = manualClock({ now: 0 });
  const woken = [];
  for (const [name, ms] of Object.entries({ c: 30, a: 10, b: 10, d: 31 })) {
    sleep(ms).then(() => woken.push(`${name}@${now()}`));
  }
  await advance(30);
  assert.deepEqual(woken, ["a@10", "b@10", "c@30"]);
});

Deno.test("advance() wakes what goes back to sleep on the way", async () => {
  const clock = manualClock({ now: 0 });
  const ticks = [];
  (async () => {
    while (true) ticks.push(await clock.sleep(40).then(clock.now));
  })();
  await Promise.all([clock.advance(50), clock.advance(50)]);
  assert.deepEqual(ticks, [40, 80]);
  assert.deepEqual([clock.now(), clock.pending], [100, [20]]);
});

Deno.test("set() moves the wall time, even backwards, and nothing else", async () => {
  const clock = manualClock();
  assert.equal(clock.now(), Date.parse("2030-01-01T00:00:00Z"));
  await clock.advance(5);
  clock.sleep(10);
  clock.set(new Date(1000));
  assert.deepEqual([clock.now(), clock.monotonic()], [1000, 5]);
  clock.set(Date.UTC(2040, 0));
  assert.deepEqual(clock.pending, [10]);
});

Deno.test("an aborted sleep rejects and is forgotten; one of no length ends", async () => {
  const clock = manualClock();
  const controller = new AbortController();
  const sleeping = clock.sleep(10, controller.signal);
  const waiting = manualClock().next(controller.signal);
  await clock.sleep(0, controller.signal);
  controller.abort(new Error("Stop"));
  await assert.rejects(sleeping, /Stop/);
  await assert.rejects(waiting, /Stop/);
  await assert.rejects(clock.sleep(10, controller.signal), /Stop/);
  assert.deepEqual(clock.pending, []);
});

Deno.test("next() finds a fake model's delay, under fake timers too", async () => {
  const clock = manualClock();
  clock.sleep(Infinity);
  const delay = { firstTokenMs: 60_000 };
  await using model = fakeModel(["Late"], { clock, delay });
  mock.timers.enable({ apis: ["setTimeout"] });
  try {
    const answer = say(model);
    assert.equal(await clock.next(), 60_000);
    assert.equal(await answer, "Late");
  } finally {
    mock.timers.reset();
  }
});

Deno.test("manualClock() refuses times that are no times", () => {
  assert.throws(() => manualClock().advance(-1), /Use set\(\)/);
  assert.throws(() => manualClock().advance(NaN), RangeError);
  assert.throws(() => manualClock({ now: new Date("x") }), /Invalid Date/);
});
