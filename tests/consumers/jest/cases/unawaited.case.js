import { withCassette } from "@rehearse/kit/cassette";
import { useCassette } from "@rehearse/kit/jest";

// No test waits for anything, so Jest would never leave the event loop's turn.
jest.useFakeTimers();

test("has a bad option", () => void useCassette({ mood: "all" }));
test("has a bad file", () => void useCassette({ path: "package.json" }));
test("wraps", () => void withCassette("a.yaml", () => {}, { moat: "all" }));
test("expects the error", () =>
  expect(useCassette({ mood: "all" })).rejects.toThrow(/mood/));
afterAll(() => void useCassette());
