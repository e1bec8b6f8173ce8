import assert from "node:assert/strict";
import { checkCases, checkLeftovers } from "../../support/check_adapter.js";
import { checkInit } from "../../support/check_init.js";

const deno = (file: string) => [
  ..."deno test --no-check -R -W=cases -E -N=127.0.0.2".split(" "),
  file,
];

Deno.test("the adapter gives each case its verdict, and its place", async () => {
  const output = await checkCases(
    deno("cases/adapter.case.ts"),
    /^agent (?!\.\.\.)(.+) =>/gm,
  );
  assert.match(output, /agent throws => \.\/cases\/adapter\.case\.ts:\d+/);
});

Deno.test("leftovers fail the run", () =>
  checkLeftovers(deno("cases/leftovers.case.ts")));

Deno.test("init's example passes, and its flag seals", () =>
  checkInit({ "deno.json": '{ "links": ["../../../../.."], "lock": false }' }, {
    rehearse: "deno run -R -W=. ../../../../../cli/main.ts".split(" "),
    runner: "deno test --allow-read --allow-env".split(" "),
    passed: /1 passed/,
    plainTest: "Deno.test",
  }));
