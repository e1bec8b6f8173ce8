// Opening and closing over and over, which has to leave nothing behind.
import assert from "node:assert/strict";
import fs from "node:fs";
import process from "node:process";
import { setImmediate as nextTask } from "node:timers/promises";
import { openCassette, withCassette } from "@rehearse/kit/cassette";
import { fakeModel } from "@rehearse/kit/fakes";
import { closing, descriptorLevel, eventually, stress } from "./stress.js";
import { ask, ECHO, fetchAndClose, ROUTES, send } from "./traffic.js";

const CYCLES = 512;
/** What is made once, such as a pool or a cache, is made in these. */
const WARM_UP = 16;
/** Kept by every cycle, this and its echo would come to 16 MiB. */
const BALLAST = "All work and no play. ".repeat(745);
const MAX_GROWTH_BYTES = 6 * 2 ** 20;

async function measure() {
  for (let i = 0; i < 3; i++) {
    await nextTask();
    globalThis.gc();
  }
  const { heapUsed, external } = process.memoryUsage();
  return {
    bytes: heapUsed + external,
    descriptors: descriptorLevel(),
    listeners: process.eventNames().map((name) => process.listenerCount(name)),
    fetch: globalThis.fetch,
  };
}

/** `prepare` gets a cassette's path, and resolves to one cycle. */
function cycles(name, prepare) {
  stress(`${CYCLES} cycles: ${name}`, async (dir) => {
    const cycle = await prepare(`${dir}/tape.yaml`);
    for (let i = 0; i < WARM_UP; i++) await cycle();
    const before = await measure();
    for (let i = 0; i < CYCLES; i++) await cycle();
    // The client's end of a connection closes a moment after the server's.
    await eventually(() => assert.ok(descriptorLevel() <= before.descriptors));
    const after = await measure();
    assert.deepEqual(after.listeners, before.listeners);
    assert.equal(after.fetch, before.fetch);
    const growth = after.bytes - before.bytes;
    assert.ok(growth < MAX_GROWTH_BYTES, `Memory grew by ${growth} bytes`);
    assert.deepEqual(fs.readdirSync(dir).filter((f) => f !== "tape.yaml"), []);
  });
}

const exchange = async (route) =>
  assert.equal(await ask(route, BALLAST), `re: ${BALLAST}`);

const record = (path) =>
  closing(
    fakeModel(ECHO),
    ({ fetch }) =>
      closing(openCassette(path, { mode: "all", fetch }), exchange),
  );

for (const [name, route] of Object.entries(ROUTES)) {
  const use = async (target) =>
    exchange({ fetch: fetchAndClose, ...await route(target) });

  cycles(`a model ${name}`, () => () => closing(fakeModel(ECHO), use));

  cycles(`a replay ${name}`, async (path) => {
    await record(path);
    return () => closing(openCassette(path), use);
  });
}

cycles("a recording", (path) => () => record(path));

cycles("a replay on the global fetch", async (path) => {
  await record(path);
  return () => withCassette(path, () => exchange({ fetch: globalThis.fetch }));
});

cycles("a recording that is discarded halfway, under one signal", (path) => {
  // As a runner's own signal would, it outlives every cycle.
  const { signal } = new AbortController();
  const script = [{
    text: "Never ends",
    fault: { type: "stall", afterEvents: 1 },
  }];
  return () =>
    closing(fakeModel(script), async ({ fetch }) => {
      const tape = await openCassette(path, { mode: "all", fetch });
      const response = await send(tape, BALLAST, { stream: true, signal });
      const reading = assert.rejects(response.text(), { name: "AbortError" });
      await tape.discard();
      await reading;
    });
});
