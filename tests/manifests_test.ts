import assert from "node:assert/strict";
import config from "../deno.json" with { type: "json" };
import manifest from "../package.json" with { type: "json" };
import { BUNDLED } from "../scripts/build/libraries.ts";
import { entryPoints, publishedModules, root } from "../scripts/project.ts";
import { run } from "../scripts/run.ts";
import { importsOf } from "./support/syntax.ts";

Deno.test("both manifests describe the same release", () => {
  for (const key of ["name", "version", "license"]) {
    assert.equal(manifest[key], config[key], key);
  }
});

Deno.test("both manifests have the same entry points", () => {
  const expected = Object.entries(config.exports).map(([name, file]) => {
    const built = (folder) => file.replace(/^\.(.*)\.ts$/, `${folder}$1.js`);
    // Whatever can require an ES module gets that, and so has only one copy.
    return [name, {
      "module-sync": built("./dist"),
      bun: built("./dist"),
      deno: built("./dist"),
      require: built("./dist/cjs"),
      default: built("./dist"),
    }];
  });
  // As text, since the order of conditions decides which one is taken.
  assert.equal(
    JSON.stringify(manifest.exports, null, 2),
    JSON.stringify(Object.fromEntries(expected), null, 2),
  );
});

Deno.test("package.json depends on just what published code imports", () => {
  const used = publishedModules().flatMap(importsOf)
    .filter((specifier) => !/^(\.|node:)/.test(specifier))
    .map((specifier) => specifier.match(/^(@[^/]+\/)?[^/]+/)[0])
    .filter((name) => !BUNDLED.includes(name))
    .map((name) => [name, config.imports[name]?.replace(`npm:${name}@`, "")]);
  assert.deepEqual(manifest.dependencies, Object.fromEntries(used));
});

Deno.test("no SDK is a dependency", () => {
  // SDKs are pinned to the version tested; libraries that we ship have ranges.
  // Two are pinned too, as their data decides verdicts: schemas and prices.
  const pinned = Object.entries(manifest.dependencies)
    .filter(([, range]) => !range.startsWith("^"))
    .map(([name]) => name);
  assert.deepEqual(pinned, [
    "@modelcontextprotocol/core",
    "@pydantic/genai-prices",
  ]);
});

Deno.test("the lockfile ties no package to one registry", () => {
  assert.doesNotMatch(Deno.readTextFileSync(`${root}deno.lock`), /"tarball":/);
});

for (const { specifier, file } of entryPoints) {
  Deno.test(`importing ${specifier} needs no permission and prints nothing`, async () => {
    const folder = await Deno.makeTempDir();
    try {
      const program = `${folder}/program.js`;
      const url = new URL(`../${file}`, import.meta.url);
      await Deno.writeTextFile(program, `import "${url}";`);
      const flags = ["--quiet", "--no-prompt", "--config", `${root}deno.json`];
      assert.deepEqual(await run(["deno", "run", ...flags, program]), {
        success: true,
        output: "",
      });
    } finally {
      await Deno.remove(folder, { recursive: true });
    }
  });
}
