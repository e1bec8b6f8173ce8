import { test } from "bun:test";
import { cassettePath, withCassette } from "@rehearse/kit/cassette";

/** Gives a file a `test` whose body gets the cassette named after the test. */
export function tapedTests(testFile) {
  return (name, body) =>
    test(name, async () => {
      await withCassette(cassettePath(testFile, name), body);
    });
}
