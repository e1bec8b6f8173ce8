import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

const installed = "node_modules/@rehearse/kit/";
const files = readdirSync(installed, { recursive: true })
  .filter((file) => !file.startsWith("node_modules"));
const config = JSON.parse(readFileSync("../../../deno.json", "utf8"));

for (const [name, file] of Object.entries(config.exports)) {
  const specifier = config.name + name.slice(1);
  test(`${specifier} imports, and has types`, async () => {
    assert.notDeepEqual(Object.keys(await import(specifier)), []);
    assert.ok(files.includes(file.replace(/^\.(.*)\.ts$/, "dist$1.d.ts")));
  });
}

test("every module loads, and so does whatever it imports lazily", async () => {
  const modules = files.filter((file) => /(?<!bin)\.js$/.test(file));
  let lazy = 0;
  for (const file of modules) {
    const url = pathToFileURL(installed + file);
    await import(url);
    const code = readFileSync(url, "utf8").replace(/\/\*\*[^]*?\*\//g, "");
    for (const [, target] of code.matchAll(/\bimport\("([^"]+)"\)/g)) {
      await import(target.startsWith(".") ? new URL(target, url) : target);
      lazy++;
    }
  }
  assert.ok(lazy > 0);
});

test("the package holds only code, types and its papers", () => {
  const expected =
    /^(LICENSE|README\.md|package\.json|dist(\/\w+)*(\.js|\.d\.ts)?)$/;
  const stray = files.filter((file) =>
    !expected.test(file) || /_test\.|_bench\.|fixtures/.test(file)
  );
  assert.deepEqual(stray, []);
});
