import assert from "node:assert/strict";
import fs from "node:fs";
import { scratch } from "../tests/support/cassettes.ts";
import { judgeCoverage, parseLcov } from "./line_coverage/judge.ts";
import { hasCode, pruneProfiles } from "./line_coverage/profiles.ts";

const text = "one();\n  two();\nthree();\nthree();\n";

function judge(counts, ...codes) {
  const rows = counts.map((count, i) => `DA:${i + 1},${count}\n`).join("");
  const lines = parseLcov(`SF:/a.ts\n${rows}SF:/b.ts\nDA:1,0\n`).get("/a.ts");
  const exclusions = codes.map((code) => ({ file: "a.ts", code, reason: "" }));
  return judgeCoverage([{ file: "a.ts", text, lines }], exclusions);
}

Deno.test("coverage lists each line that no test reaches", () => {
  assert.deepEqual(judge([1, 9, 1, 1]).problems, []);
  assert.deepEqual(judge([1, 0, 1, 0]), {
    problems: ["a.ts:2: two();", "a.ts:4: three();"],
    summary: "2 of 4 lines reached in 1 files; 0 excluded, 2 missed",
  });
});

Deno.test("an exclusion covers the lines that it touches, and no others", () => {
  assert.deepEqual(judge([0, 0, 0, 0], "two();\nthree").problems, [
    "a.ts:1: one();",
    "a.ts:4: three();",
  ]);
});

Deno.test("an exclusion that is reached, gone or ambiguous fails", () => {
  for (const code of ["one", "four", "three"]) {
    assert.match(judge([1, 1, 0, 1], code).problems.at(-1), /is stale/);
  }
});

Deno.test("a file that is never loaded, or hides lines, fails", () => {
  const sources = [
    { file: "a.ts", text },
    { file: "b.ts", text: "// deno-coverage-ignore", lines: new Map([[1, 1]]) },
    { file: "c.ts", text, lines: new Map() },
  ];
  assert.deepEqual(judgeCoverage(sources, []).problems, [
    "a.ts: no test loads it",
    "b.ts: has an ignore comment; list an exclusion instead",
    "c.ts: no test loads it",
  ]);
});

Deno.test("only a file of types and comments has no code", async () => {
  using file = scratch("a.ts");
  const types = "/** A. */\nexport interface A { a: 1 } // The end.\n";
  assert.equal(await hasCode(file.write(types)), false);
  assert.equal(await hasCode(file.write(`${types}export const a = 1;`)), true);
});

Deno.test("only whole profiles of published files are merged", () => {
  using folder = scratch();
  const profiles = {
    whole: '{"url": "file:///a%20b.ts"}',
    cut: '{"url": "file:///a%20b.ts", "func',
    empty: "",
    other: '{"url": "file:///c.ts"}',
  };
  for (const [name, profile] of Object.entries(profiles)) {
    fs.writeFileSync(`${folder.dir}/${name}`, profile);
  }
  pruneProfiles(folder.dir, ["/a b.ts"]);
  assert.deepEqual(fs.readdirSync(folder.dir), ["whole"]);
});
