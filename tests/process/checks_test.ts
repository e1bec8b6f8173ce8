import assert from "node:assert/strict";
import { ciFile, fails, passes } from "./support.ts";

const SETUP = String.raw`cmd=foreground:a:printf 'one\r\ntwo\n'
cmd=foreground:j:cat <<EOF
{"id": 12345678901234567891, "n": 1.0, "a:b": null, "items": [{"at": 1, "v": "red fox"}, {"at": 2, "v": "x"}]}
EOF
cmd=foreground:l:printf '1\n\n{"a":2}\n'
file=f.txt<<EOF
text
EOF
`;

// Each holds or not, and says this when that is not what was wanted.
const CHECKS = [
  ["stdout:a:contains=two", true, 'contains "two"'],
  ["stdout:a:contains=three", false, 'does not contain "three"'],
  ["stdout:a:equals<<E\none\ntwo\nE", true, 'equals "one\\ntwo"'],
  ["stdout:a:equals=one", false, "line 2\n    expected: (absent)"],
  ["stdout:a:matches=^one$", true, "matches /^one$/"],
  ["stderr:a:matches=.", false, "does not match /./"],
  ["exit:a:code=0", true, "exited with code 0"],
  ["file:f.txt:exists", true, "exists"],
  ["file:g.txt:exists", false, "does not exist"],
  ["file:f.txt:equals=text", true, "equals"],
  ["file:f.txt:contains=word", false, "received: text"],
  ["json:j:at=id:equals=12345678901234567891", true, "12345678901234567891"],
  ["json:j:at=id:equals=12345678901234567892", false, "differs"],
  ["json:j:at=n:equals=1", true, "equals 1"],
  ['json:j:at=["a\\:b"]:equals=null', true, "equals null"],
  ["json:j:at=items[*].at:equals=[1, 2]", true, "equals [1,2]"],
  ["json:j:at=items[*].at:equals=[1]", false, "[1]\n      expected: (absent)"],
  ['json:j:at=items[1]:ignore=at:equals={"v":"x","at":9}', true, "equals"],
  ['json:j:contains={"items":[{"at":1},{"v":"x"}]}', true, "contains"],
  ['json:j:contains={"items":[{"at":2},{"at":1}]}', false, "does not contain"],
  ['json:j:contains={"n":[]}', false, "does not contain"],
  ['json:j:at=items:contains={"at":2}', true, "contains"],
  ['json:j:at=items[0].v:contains="fox"', true, "contains"],
  ["json:j:at=id:matches=^\\d{19}1$", true, "matches"],
  ['json:l:lines:equals=[1,{"a":2}]', true, "equals"],
];

Deno.test("reject is the opposite of expect, and both say what they found", async () => {
  const line = (wanted, check) => `${wanted ? "expect" : "reject"}=${check}\n`;
  await passes(SETUP + CHECKS.map(([c, holds]) => line(holds, c)).join(""));
  await Promise.all(
    CHECKS.map(([check, holds, said]) =>
      fails(SETUP + line(!holds, check), said)
    ),
  );
});

Deno.test("a captured JSON value can be expected again", () =>
  passes(`${SETUP}capture=ID:json:j:at=id
capture=ITEM:json:j:at=items[0]
capture=V:json:j:at=items[1].v
expect=json:j:contains={"id": $ID, "items": [$ITEM, {"v": "$V"}]}`));

Deno.test("what cannot be read fails a reject too", async () => {
  for (
    const [line, said] of [
      ["reject=file:g.txt:contains=x", "there is no such file"],
      ["reject=file:.:contains=x", "not a regular file"],
      ["reject=json:a:equals=1", "is not JSON"],
      ["var=X=1, 2\nreject=json:j:equals=[$X]", "A variable is not JSON"],
      ["var=X=\nexpect=stdout:a:contains=$X", "any text has it"],
      ["reject=json:j:at=nope:equals=1", "has nothing at nope"],
      ["capture=X:stderr:a\nexpect=exit:a:code=0", "has nothing to capture"],
    ]
  ) await fails(SETUP + line, said);
});

Deno.test("update rewrites what differs, so that the next run passes", async () => {
  const text = (a, b, c, d) =>
    String.raw`${"\ufeff"}# Kept
cmd=foreground:a:echo $TMP/x :$PORT1 '$HOME $5' $$$PORT1
  expect=stdout:a:equals${a}
cmd=foreground:b:printf 'EOF\n two \n\n'
expect=stdout:b:equals${b}
cmd=foreground:c:echo '{"at":5,"n":12345678901234567891}'
expect=json:c:ignore=at:equals${c}
expect=stderr:c:equals${d}
`.replaceAll("\n", "\r\n");
  using file = ciFile(text("=old", "=old", "=1", "<<E\nold\nE"));
  await file.run({ update: true });
  assert.equal(
    file.read(),
    text(
      "=${TMP}/x :${PORT1} $$HOME $$5 $$${PORT1}",
      "<<EOF_\nEOF\n two \n\nEOF_",
      '<<EOF\n{\n  "n": 12345678901234567891\n}\nEOF',
      "=",
    ),
  );
  await file.run();
});

Deno.test("update writes nothing that is wrong or unsafe", async () => {
  for (
    const [lines, reason] of [
      ["cmd=foreground:a:echo new\nexpect=exit:a:code=1", /expected code 1/],
      ["secret=K=hunter2-hunter2\ncmd=foreground:a:echo $K", /\$K appears/],
      [`cmd=foreground:a:echo sk-${"a".repeat(30)}`, /holds a secret/],
      ["cmd=foreground:a:printf 'a\\rb'", /carriage return/],
      ["cmd=foreground:a:sh -c 'echo >> $0; echo x' $DIR/a.ci", /has changed/],
    ]
  ) {
    using file = ciFile(`${lines}\nexpect=stdout:a:equals=old`);
    await assert.rejects(file.run({ update: true }), reason);
    assert.match(file.read(), /equals=old/);
  }
});
