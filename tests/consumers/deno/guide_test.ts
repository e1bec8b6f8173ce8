import "@rehearse/kit/register";
import assert from "node:assert/strict";
import { rehearse, useCassette } from "@rehearse/kit/deno";
import { sayHello } from "./agent.ts";

const test = rehearse(Deno.test);

test("says hello", async () => {
  await useCassette();
  assert.equal(await sayHello(), "Hello!");
});
