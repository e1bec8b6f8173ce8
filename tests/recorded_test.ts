import assert from "node:assert/strict";
import { loadManifest } from "@rehearse/kit/cassette";

const manifest = await loadManifest(
  new URL("../rehearse.manifest.ts", import.meta.url),
);
const all = manifest.list();
const awaited = all.filter(({ entry, recorded }) => entry.pending && !recorded);

for (const { entry } of all.filter((one) => !awaited.includes(one))) {
  Deno.test(`replays ${entry.id}`, () => manifest.replay(entry.id));
}

if (awaited.length > 0) {
  const name = `replays ${awaited.length} live entries, once they are recorded`;
  Deno.test.ignore(name, () => assert.fail("Run deno task record"));
}

Deno.test("fixtures, and nothing else, are labelled synthetic", () => {
  for (const { entry } of all.filter(({ recorded }) => recorded)) {
    const labelled = /^synthetic: /m.test(Deno.readTextFileSync(entry.path));
    assert.equal(labelled, entry.source === "fixture", entry.id);
  }
});
