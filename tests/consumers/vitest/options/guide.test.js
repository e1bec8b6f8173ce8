import { expect, test } from "vitest";
import { rehearse } from "@rehearse/kit/vitest";
import { sayHello } from "../agent.js";

rehearse(test, {
  autoCassette: true,
  cassette: { redact: { fields: ["email"] } },
});

test("says hello", async () => {
  expect(await sayHello()).toBe("Hello!");
});
