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
    const names = Object.keys(await import(specifier));
    assert.equal(names.length === 0, name === "./register");
    assert.ok(files.includes(file.replace(/^\.(.*)\.ts$/, "dist$1.d.ts")));
  });
}

test("every module loads, and so does whatever it imports lazily", async () => {
  const modules = files.filter((file) => /(?<!bin)\.js$/.test(file))
    .filter((file) => !file.startsWith("dist/cjs/"));
  let lazy = 0;
  for (const file of modules) {
    const url = pathToFileURL(installed + file);
    await import(url);
    const code = readFileSync(url, "utf8").replace(/\/\*\*[^]*?\*\//g, "");
    for (const [, target] of code.matchAll(/\bimport\(["']([^"']+)["']\)/g)) {
      await import(target.startsWith(".") ? new URL(target, url) : target);
      lazy++;
    }
  }
  assert.ok(lazy > 0);
});

/** The files and packages that importing a file loads at once. */
function eagerImports(file) {
  const reached = new Set([pathToFileURL(installed + file).href]);
  const statement = /^(?:import|export) (?:.* from )?["']([^"']+)["'];$/gm;
  for (const url of reached) {
    if (!url.startsWith("file:")) continue;
    const code = readFileSync(new URL(url), "utf8");
    for (const [, target] of code.matchAll(statement)) {
      reached.add(target.startsWith(".") ? new URL(target, url).href : target);
    }
  }
  return [...reached].map((url) => url.replace(/^file:.*\/dist\//, ""))
    .filter((name) => !name.startsWith("node:")).sort();
}

for (const name of ["cassette", "fakes"]) {
  test(`./${name} loads two chunks, and leaves the rest until needed`, () => {
    const files = [`${name}/mod.js`, `chunks/${name}.js`, "chunks/shared.js"];
    assert.deepEqual(eagerImports(`dist/${files[0]}`), files.sort());
  });
}

test("the main entry point loads no other entry point, and no package", () => {
  assert.deepEqual(
    eagerImports("dist/mod.js").filter((file) => !file.startsWith("chunks/")),
    ["mod.js"],
  );
});

test("the main entry point leaves running a sweep until one starts", () => {
  const runs = (file) =>
    /function runTrial\(/.test(readFileSync(installed + file, "utf8"));
  const [chunk] = files.filter((file) => /^dist\/chunks\//.test(file))
    .filter(runs);
  assert.ok(!eagerImports("dist/mod.js").includes(chunk.slice("dist/".length)));
});

test("the libraries in the build come with their notices", () => {
  const notices = readFileSync(`${installed}dist/libraries.LICENSE`, "utf8");
  assert.equal(notices.match(/^\S+ [\d.]+\nLicense: MIT$/gm).length, 3);
  assert.equal(notices.match(/^Permission is hereby granted/gm).length, 2);
});

test("a codec loads nothing of the cassettes", () => {
  const codecs = files.filter((file) =>
    /^dist\/chunks\/protocols_\w+_codec\.js$/.test(file)
  );
  assert.ok(codecs.length > 0);
  for (const codec of codecs) {
    const extra = eagerImports(codec).filter((name) =>
      /tape|cassette|yaml/.test(name)
    );
    assert.deepEqual(extra, [], codec);
  }
});

test("a name is the same value from every entry point, and keeps its name", async () => {
  const seen = new Map();
  for (const entry of Object.keys(config.exports)) {
    const module = await import(config.name + entry.slice(1));
    for (const [name, value] of Object.entries(module)) {
      // Each adapter has its own.
      if (name === "rehearse") continue;
      assert.equal(value, seen.get(name) ?? value, name);
      if (typeof value === "function") assert.equal(value.name, name);
      seen.set(name, value);
    }
  }
});

test("an error from a lazy chunk is of the class that is exported", async () => {
  const { CassetteError, openCassette } = await import(
    "@rehearse/kit/cassette"
  );
  const tape = await openCassette(
    "cassettes/agent.test/agent-says-hello.yaml",
    {
      mode: "none",
    },
  );
  await tape.fetch("http://127.0.0.1/unrecorded");
  await assert.rejects(tape.close(), CassetteError);
});

test("the package holds only code, types and its papers", () => {
  const expected =
    /^(README\.md|(.*\W)?(LICENSE|package\.json)|dist(\/\w+)*(\.js|\.d\.ts)?)$/;
  const stray = files.filter((file) =>
    !expected.test(file) || /_test\.|_bench\.|fixtures/.test(file)
  );
  assert.deepEqual(stray, []);
});
