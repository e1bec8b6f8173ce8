import assert from "node:assert/strict";
import { unwatched, watchTimers } from "./watch_timers.ts";

Deno.test("a watch sees only its own code's live timers, and puts the globals back", async () => {
  const real = setTimeout;
  const [a, b] = [watchTimers(() => 0), watchTimers((ms) => ms)];
  const others = [setTimeout(assert.fail, 7000)];
  const value = await a.run(async () => {
    const value = await new Promise((resolve) =>
      setTimeout(resolve, 60_000, "early")
    );
    setInterval(assert.fail, 5000);
    others.push(unwatched(() => setTimeout(assert.fail, 8000)));
    return value;
  });
  b.run(() => {
    setTimeout(assert.fail, 6000);
    clearTimeout(setTimeout(assert.fail));
    others.push(setTimeout(assert.fail, 9000).unref());
  });
  assert.deepEqual([value, a.pending(), b.pending()], ["early", [5000], [
    6000,
  ]]);
  others.forEach((timer) => clearTimeout(timer));
  a.stop();
  assert.notEqual(setTimeout, real);
  b.stop();
  assert.equal(setTimeout, real);
});
