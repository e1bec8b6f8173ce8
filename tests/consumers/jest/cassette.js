import { expect } from "@jest/globals";
import { cassettePath, withCassette } from "@rehearse/kit/cassette";

/** Makes a test's body, which is given the cassette named after the test. */
export function taped(body) {
  return async () => {
    const { testPath, currentConcurrentTestName, currentTestName } = expect
      .getState();
    const name = currentConcurrentTestName?.() ?? currentTestName;
    await withCassette(cassettePath(testPath, name), body);
  };
}
