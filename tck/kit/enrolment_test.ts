import assert from "node:assert/strict";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { assertEnrolled } from "@rehearse/kit/tck";

function project(files) {
  const root = Deno.makeTempDirSync();
  for (const [path, text] of Object.entries(files)) {
    Deno.mkdirSync(dirname(`${root}/${path}`), { recursive: true });
    Deno.writeTextFileSync(`${root}/${path}`, text);
  }
  return {
    root,
    [Symbol.dispose]: () => Deno.removeSync(root, { recursive: true }),
  };
}

const RUN =
  "for (const c of leaseContract<T>({ open: () => new PgStore() })) test(c.name, c.run);";

Deno.test("assertEnrolled() finds each way of exporting, and only values", () => {
  using dir = project({
    "a.ts":
      "\ufeffexport class AStore {}\r\nexport default async function* BAdapter() {}\r\nexport const CStore = 1;",
    "b.mjs":
      "export { x as DStore, EStore, type TypeStore, KStore as default, };\nexport default FStore;",
    "c.cjs": "exports.GStore = 1; module.exports = { HStore: h, IStore };",
    "d.ts": `export interface ShapeStore {}
      export abstract class BaseStore {}
      export { ElsewhereStore } from "./e.ts";
      // export class CommentStore {}
      const quote = /["']/, text = "export class TextStore {}"; export class JStore {}`,
    "e.d.ts": "export class DeclaredStore {}",
    "e.test.ts": "export class FakeStore {}",
    "node_modules/x/f.js": "export class TheirStore {}",
    ".cache/g.js": "export class HiddenStore {}",
  });
  const enrolled = ["AStore", "BAdapter", ..."CDEFGHIJK"].map((name) =>
    name[1] ? name : `${name}Store`
  );
  assert.deepEqual(
    assertEnrolled({ sources: [dir.root], enrolled }).sort(),
    enrolled,
  );
});

Deno.test("assertEnrolled() takes neither an import, a comment nor an ordinary test for a run", () => {
  using dir = project({
    "src/stores.ts":
      "export class PgStore {}\n\nexport class RedisStore {}\nexport class FileStore {}",
    "src/pg_test.ts":
      `import { PgStore, RedisStore } from "./stores.ts";\n// RedisStore later\n${RUN}`,
    "src/__tests__/file.js": "new FileStore();",
  });
  const sources = [pathToFileURL(`${dir.root}/src`)];
  assert.throws(
    () => assertEnrolled({ sources }),
    /enrolled\n {2}RedisStore \(.*stores\.ts:3\) has no contract run\n {2}FileStore \(.*:4\) has no contract run\nRun/,
  );
  const exempt = { RedisStore: "needs a server", FileStore: "deprecated" };
  assert.deepEqual(assertEnrolled({ sources, exempt }), ["PgStore"]);
  assert.throws(
    () => assertEnrolled({ sources, exempt: { ...exempt, PgStore: "old" } }),
    /PgStore has a contract run, so remove its exemption/,
  );
  assert.throws(
    () => assertEnrolled({ sources, exempt: { Gone: "old" } }),
    /exemption "Gone" names nothing/,
  );
});

Deno.test("assertEnrolled() cannot pass by finding nothing", () => {
  using dir = project({
    "pg.ts": "export class PgStore {}",
    "tests/pg.spec.js": RUN,
  });
  const options = {
    sources: [`${dir.root}/pg.ts`],
    tests: [`${dir.root}/tests`],
  };
  assert.deepEqual(assertEnrolled({ ...options, pattern: /^Pg/g }), [
    "PgStore",
  ]);
  assert.throws(
    () => assertEnrolled({ ...options, pattern: /Repo$/ }),
    /nothing in the sources exports/,
  );
  assert.throws(
    () => assertEnrolled({ sources: [`${dir.root}/typo`] }),
    /typo/,
  );
  assert.throws(
    () => assertEnrolled({ sources: "src" }),
    /sources must be an array/,
  );
});
