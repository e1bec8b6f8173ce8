import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";

const folder = new URL("../../examples/workers/", import.meta.url);
const fakes = import.meta.resolve("@rehearse/kit/fakes");

/** The whole reference worker as one module. */
const source = `import { memoryFencedStore, StoreError } from "${fakes}";\n` +
  readdirSync(folder).filter((name) => !name.endsWith("_test.ts"))
    .map((name) => readFileSync(new URL(name, folder), "utf8"))
    .join("\n").replace(/^import [^;]*;/gm, "");

/**
 * The harness of a reference worker with a bug written into its source.
 *
 * @param edits Pairs of code that occurs once, however it is wrapped, and what
 * replaces it. `$&` stands for the code that was found.
 */
export async function mutate(...edits) {
  let code = source;
  for (let i = 0; i < edits.length; i += 2) {
    const tokens = edits[i].match(/[\w#]+|\S/g)
      .map((token) => token.replace(/[^\w#]/, "\\$&"));
    const pattern = new RegExp(tokens.join("\\s*"), "g");
    assert.equal(code.match(pattern)?.length, 1, `Places of: ${edits[i]}`);
    code = code.replace(pattern, edits[i + 1]);
  }
  const url = URL.createObjectURL(
    new Blob([code], { type: "application/typescript" }),
  );
  try {
    return (await import(url)).harness;
  } finally {
    URL.revokeObjectURL(url);
  }
}
