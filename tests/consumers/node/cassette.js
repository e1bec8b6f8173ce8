import { cassettePath, openCassette } from "@rehearse/kit/cassette";

/** Opens the cassette named after a test, and closes it when the test ends. */
export async function cassetteFor(t, testFile) {
  const name = t.fullName.replaceAll(" > ", " ");
  const tape = await openCassette(cassettePath(testFile, name));
  t.after(() => t.error ? tape.discard(t.error.cause) : tape.close());
  return tape;
}
