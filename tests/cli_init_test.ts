import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { initProject } from "../runners/init/init_project.ts";
import { runCli } from "./support/cli.ts";

// That real runners pass what it writes is tested in each of tests/consumers/.

function project(files) {
  const path = Deno.makeTempDirSync();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(`${path}/${name}`), { recursive: true });
    const data = typeof text === "string" ? text : JSON.stringify(text);
    writeFileSync(`${path}/${name}`, data);
  }
  return {
    path,
    read: (name) => readFileSync(`${path}/${name}`, "utf8"),
    [Symbol.dispose]: () => rmSync(path, { recursive: true }),
  };
}

const both = { devDependencies: { vitest: "5", jest: "30" } };

Deno.test("init finds the runner by its script, package or runtime", async () => {
  for (
    const [runner, files] of [
      ["jest", {
        "package.json": { ...both, scripts: { test: "tsc && jest" } },
      }],
      ["node", {
        "package.json": { ...both, scripts: { test: "tsx --test" } },
      }],
      ["vitest", {
        "package.json": '\ufeff{\r\n\t"dependencies": {"vitest": "5"}\r\n}',
        "bun.lock": "",
      }],
      ["deno", { "package.json": {}, "deno.jsonc": "// none" }],
      ["deno", {
        "package.json": both,
        "deno.jsonc":
          '\ufeff{\r\n\t// "vitest"\r\n\t"tasks": { "test": "deno test **/*.ts", /* jest */ },\r\n}',
      }],
      ["vitest", {
        "deno.json": { tasks: { test: { command: "deno run npm:vitest" } } },
      }],
      ["bun", { "package.json": {}, "bun.lock": "" }],
      ["node", { "package.json": {} }],
    ]
  ) {
    using folder = project(files);
    assert.equal((await initProject(folder.path)).runner, runner);
  }
});

Deno.test("init says why it cannot tell the runner, and writes nothing", async () => {
  for (
    const [message, files] of [
      [/both Vitest and Jest\nChoose with --runner/, { "package.json": both }],
      [/mocha has no adapter/, {
        "package.json": { devDependencies: { mocha: "11" } },
      }],
      [/no package\.json or deno\.json/, {}],
      [/deno\.jsonc", line 3/, { "deno.jsonc": '/*\n*/{\n"a": ]' }],
      [/package\.json", line 2/, { "package.json": '{\n"a": ]' }],
    ]
  ) {
    using folder = project(files);
    await assert.rejects(initProject(folder.path), message);
    assert.throws(() => folder.read(".gitattributes"), /ENOENT/);
  }
  await assert.rejects(initProject("absent"), /no such folder/);
});

Deno.test("init overwrites nothing, and a second run changes nothing", async () => {
  const files = {
    "package.json": '{ "scripts": { "test": "jest" } }',
    "jest.config.js": "module.exports = {};",
    "dist/a.test.js": "",
    "test/unit/a.spec.js": 'require("../a");',
    ".gitattributes": "* text=auto",
  };
  using folder = project(files);
  const { code, stdout } = await runCli(["init", folder.path]);
  assert.equal(code, 0);
  assert.match(stdout, /wrote test\/unit\/rehearse\.spec\.js/);
  assert.match(stdout, /to the list "setupFilesAfterEnv" in jest\.config\.js/);
  assert.ok(stdout.includes(`Run the example: cd ${folder.path} && npx jest`));
  assert.match(
    folder.read("test/unit/rehearse.spec.js"),
    /^require\("\.\.\/\.\.\/rehearse\.setup\.cjs"\);/,
  );
  writeFileSync(`${folder.path}/rehearse.setup.cjs`, "// mine");
  const again = await runCli(["init"], { cwd: folder.path });
  assert.doesNotMatch(again.stdout, /wrote/);
  assert.equal(folder.read("rehearse.setup.cjs"), "// mine");
  assert.equal(folder.read("jest.config.js"), files["jest.config.js"]);
  assert.equal(
    folder.read(".gitattributes"),
    "* text=auto\n**/cassettes/**/*.yaml diff=rehearse\n",
  );
});

Deno.test("for a configuration in package.json, init names the place", async () => {
  using folder = project({ "package.json": { jest: {} } });
  const { next } = await initProject(folder.path, "jest");
  assert.equal(
    next[0],
    'To seal every test, add "./rehearse.setup.cjs" to the list "setupFilesAfterEnv" under "jest" in package.json',
  );
});

Deno.test("init leaves the set-up to a configuration that loads it", async () => {
  using folder = project({
    "package.json": { jest: { setupFilesAfterEnv: ["./rehearse.setup.cjs"] } },
  });
  const { written, next } = await initProject(folder.path, "jest");
  assert.deepEqual(written, [
    "rehearse.setup.cjs",
    "rehearse.test.cjs",
    ".gitattributes",
  ]);
  assert.doesNotMatch(next.join() + folder.read(written[1]), /setup/);
});

Deno.test("beside CommonJS tests for node:test, the example is a module", async () => {
  using folder = project({
    "package.json": {},
    "a.test.js": 'require("node:test");',
  });
  await initProject(folder.path);
  assert.match(
    folder.read("rehearse.test.mjs"),
    /^import \{ test \} from "\.\/rehearse\.setup\.mjs"/,
  );
});

Deno.test("init says what is missing unless the runner loads the set-up", async () => {
  const file = '"./rehearse.setup.mjs"';
  const vitest = (test) => ({
    "vitest.config.js": `export default { test: {\n${test}\n} };`,
  });
  const bun = (test) => ({ "bunfig.toml": `[test]\n${test}\n` });
  const node = (test) => ({ "package.json": { scripts: { test } } });
  const deno = (test) => ({ "deno.json": { tasks: { test } } });
  for (
    const [runner, files, advice] of [
      ["bun", bun(`# preload = [${file}]`), /list "preload" under \[test\]/],
      ["bun", bun(`preload = ["./a.ts"] # ${file}`), /list "preload"/],
      ["bun", bun(`preload = [\n  "./#a.ts", # it's ours\n  ${file},\n]`)],
      ["bun", bun(`preload = ${file}`)],
      ["vitest", vitest(`// setupFiles: [${file}]`), /list "setupFiles"/],
      ["vitest", vitest(`/*\nsetupFiles: [${file}]\n*/`), /list "setupFiles"/],
      ["vitest", vitest(`setupFiles: [], exclude: [${file}]`), /"setupFiles"/],
      ["vitest", vitest(`include: ['**/*.js'], setupFiles: [${file}] /**/`)],
      ["node", node("node --test"), /flag --import \.\/rehearse\.setup\.mjs$/],
      ["node", node("node --import ./rehearse.setup.mjs --test")],
      ["deno", deno("deno test"), /flag --preload \.\/rehearse\.setup\.ts$/],
      ["deno", deno("deno test --preload ./rehearse.setup.ts")],
    ]
  ) {
    using folder = project(files);
    const { next } = await initProject(folder.path, runner);
    assert.match(next[0], advice ?? /^Run the example/, JSON.stringify(files));
  }
});

Deno.test("the example goes beside the project's own tests", async () => {
  for (
    const [example, ...paths] of [
      ["rehearse_test.ts", "clone/deno.json", "clone/src/a_test.ts"],
      ["z/rehearse_test.ts", "a/package.json", "a/a.test.ts", "z/z_test.ts"],
      ["tests/rehearse.test.ts", "tests/test.ts"],
      ["z/rehearse.spec.ts", "a/test.ts", "z/z.spec.ts"],
      ["rehearse_test.ts", "src/latest.ts", "src/spec.ts"],
    ]
  ) {
    using folder = project(Object.fromEntries(paths.map((path) => [path, ""])));
    const { written } = await initProject(folder.path, "deno");
    assert.equal(written[1], example);
  }
});
