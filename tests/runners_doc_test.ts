import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { findSource, root } from "../scripts/project.ts";

const read = (file) => Deno.readTextFileSync(root + file);
const squeeze = (text) => text.replace(/[\s,]/g, "");

Deno.test("docs/guides/runners.md shows each set-up as its consumer project runs it", () => {
  const setUps = findSource("tests/consumers/*/setup.js");
  assert.ok(setUps.length >= 3);
  const page = squeeze(read("docs/guides/runners.md"));
  assert.deepEqual(
    setUps.filter((file) => !page.includes(squeeze(read(file)))),
    [],
  );
});

Deno.test("a consumer project runs each example of the guides that Deno ignores", () => {
  const run = globSync("tests/consumers/**/{setup.js,*.test.js,*_test.ts}", {
    cwd: root,
  })
    .map((file) => squeeze(read(file)));
  const examples = findSource("docs/guides/*.md")
    .flatMap((
      page,
    ) => [...read(page).matchAll(/^```\w+ ignore\n([^]*?)^```/gm)])
    .map(([, code]) => code);
  assert.ok(examples.length > 0);
  assert.deepEqual(
    examples.filter((code) =>
      !run.some((file) => file.includes(squeeze(code)))
    ),
    [],
  );
});
