import { expect, test } from "vitest";
import { useCassette, useFakeModel } from "@rehearse/kit/vitest";
import { sayHello } from "./agent.js";

test("says hello", async () => {
  await useCassette();
  expect(await sayHello()).toBe("Hello!");
});

test("outlasts a rate limit", async () => {
  const model = useFakeModel([{ error: { status: 429 } }, "Hello!"]);
  expect(await sayHello()).toBe("Hello!");
  expect(model.requests).toHaveLength(2);
});
