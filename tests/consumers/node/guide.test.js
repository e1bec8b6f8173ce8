import "@rehearse/kit/register";
import assert from "node:assert/strict";
import { test as nodeTest } from "node:test";
import { rehearse, useCassette } from "@rehearse/kit/node";
import { sayHello } from "./agent.js";

const test = rehearse(nodeTest);

test("says hello", async () => {
  await useCassette();
  assert.equal(await sayHello(), "Hello!");
});
