import assert from "node:assert/strict";
import { publishedModules, root } from "../scripts/project.ts";
import { visit } from "./support/syntax.ts";

const GLOBALS =
  /^(Deno|Iterator|(Async)?DisposableStack|SuppressedError|URLPattern|Temporal|Float16Array|navigator)$/;
const STATICS =
  /^(Promise\.(withResolvers|try)|(Object|Map)\.groupBy|Array\.fromAsync|JSON\.(rawJSON|isRawJSON)|RegExp\.escape|Error\.isError|Math\.sumPrecise|Uint8Array\.from(Base64|Hex))$/;
const METHODS =
  /^(union|intersection|difference|symmetricDifference|isSubsetOf|isSupersetOf|isDisjointFrom|toBase64|toHex|getOrInsert|getOrInsertComputed)$/;
const ITERATOR_SOURCES = /^(keys|values|entries|matchAll)$/;
const ITERATOR_HELPERS =
  /^(map|filter|take|drop|flatMap|reduce|toArray|forEach|some|every|find)$/;

/** Judged by syntax alone; the Node consumer project runs the real thing. */
function lackedByNode20(code) {
  const found = [];
  visit(code, {
    VariableDeclaration({ kind }) {
      if (kind.endsWith("using")) found.push(kind);
    },
    NewExpression({ callee }) {
      if (GLOBALS.test(callee.name)) found.push(callee.name);
    },
    MemberExpression({ object, property }) {
      const owner = object.type === "MetaProperty"
        ? "import.meta"
        : object.name;
      const name = `${owner}.${property.name}`;
      if (
        GLOBALS.test(owner) || STATICS.test(name) || name === "import.meta.main"
      ) {
        found.push(name);
      }
    },
    CallExpression({ callee: { object, property } }) {
      if (METHODS.test(property?.name) && object.name !== "z") {
        found.push(property.name);
      }
      const source = object?.callee;
      if (
        ITERATOR_HELPERS.test(property?.name) &&
        ITERATOR_SOURCES.test(source?.property?.name) &&
        source.object.name !== "Object"
      ) found.push(`${source.property.name}().${property.name}`);
    },
  });
  return found;
}

Deno.test("published code avoids what Node 20 lacks", () => {
  const found = publishedModules().flatMap((file) =>
    lackedByNode20(Deno.readTextFileSync(root + file))
      .map((feature) => `${file}: ${feature}`)
  );
  assert.deepEqual(found, []);
});

Deno.test("the search for what Node 20 lacks finds each kind", () => {
  for (
    const code of [
      "await using a = b;",
      "Deno.cwd();",
      "new URLPattern();",
      "import.meta.main;",
      "Promise.withResolvers();",
      "a.isSubsetOf(b);",
      "map.values().some(f);",
    ]
  ) assert.equal(lackedByNode20(code).length, 1, code);
  assert.deepEqual(lackedByNode20("Object.keys(a).map(f); // Deno.cwd()"), []);
});
