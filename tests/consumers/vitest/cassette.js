import { test as base } from "vitest";
import { cassettePath, openCassette } from "@rehearse/kit/cassette";

/** A test that asks for `tape` gets the cassette named after it. */
export const test = base.extend({
  tape: async ({ task }, use) => {
    const name = task.fullTestName.replaceAll(" > ", " ");
    const tape = await openCassette(cassettePath(task.file.filepath, name));
    await use(tape);
    const { state, errors } = task.result;
    await (state === "fail" ? tape.discard(errors?.at(-1)) : tape.close());
  },
});
