import assert from "node:assert/strict";
import fc from "fast-check";
import { Numeral, toData } from "../exact_json.ts";
import { parseAnyYaml } from "./parse_yaml.ts";
import { readOwnYaml } from "./read_own_yaml.ts";
import { writeYaml } from "./write_yaml.ts";

const RUNS = { seed: 1, numRuns: 400 };
const write = (value) => [...writeYaml(toData(value))].join("");
const inOrder = (data) =>
  data instanceof Map
    ? { pairs: [...data].map(inOrder) }
    : Array.isArray(data)
    ? data.map(inOrder)
    : data;

const piece = fc.constantFrom(
  ...'\n\n\n   \t\r\\\\""\'#:-|+>&*!,[]{}.?%@~01nab/$é🙂\0\x7f\x85\xa0\u2028\ufeff',
  "\ud800",
  "null",
  "True",
  "no",
  "- ",
  ": ",
  "\n  ",
  "...",
  "---",
  "<<",
  "\\n",
  "1e3",
);
const prose = fc.constantFrom(
  "a",
  "b c",
  "\n",
  "\n\n",
  "\n  d",
  "\n# e",
  "\tf",
);
const text = fc.oneof(
  ...[piece, prose].map((unit) => fc.string({ unit, maxLength: 6 })),
);
const key = fc.oneof(fc.constantFrom("a", "b", "c-d", "e f", "g:h", "1"), text);
const number = fc.oneof(
  fc.integer(),
  fc.constantFrom(
    0.5,
    1e21,
    ...["1.0", "-0", "1E3"].map((n) => new Numeral(n)),
  ),
);
const { mapping } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    text,
    number,
    fc.constantFrom(null, true, false),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.array(number, { maxLength: 3 }),
    tie("mapping"),
  ),
  mapping: fc.array(fc.tuple(key, tie("value")), { maxLength: 3 })
    .map((pairs) => new Map(pairs)),
}));
const document = mapping.filter(({ size }) => size > 0);

Deno.test("what the writer writes is read directly, as js-yaml reads it", () => {
  fc.assert(
    fc.property(document, (data) => {
      const yaml = write(data);
      assert.deepEqual(inOrder(readOwnYaml(yaml)), inOrder(data));
      assert.deepEqual(inOrder(parseAnyYaml(yaml)), inOrder(data));
    }),
    RUNS,
  );
});

Deno.test("an edited file is read as js-yaml reads it, or left to js-yaml", () => {
  const edit = fc.tuple(fc.nat(), fc.nat(2), fc.oneof(piece, fc.constant("")));
  const edits = fc.array(fc.noBias(edit), { minLength: 20, maxLength: 20 });
  let read = 0;
  fc.assert(
    fc.property(document, edits, (data, edits) => {
      const yaml = write(data);
      for (const [place, removed, added] of edits) {
        const at = place % yaml.length;
        const edited = yaml.slice(0, at) + added + yaml.slice(at + removed);
        const own = readOwnYaml(edited);
        if (own === undefined) continue;
        read++;
        assert.deepEqual(inOrder(own), inOrder(parseAnyYaml(edited)), edited);
      }
    }),
    RUNS,
  );
  assert.ok(read > RUNS.numRuns, `Only ${read} edited files were read`);
});

Deno.test("texts of many slices are read whole", () => {
  const lines = "data: 🙂 a\n  b\n\n".repeat(20_000);
  const data = toData({ a: [lines, `${lines}c`, `${lines}c `, `${lines}\r`] });
  assert.deepEqual(readOwnYaml(write(data)), data);
});

Deno.test("nesting past the limit is left to js-yaml, which refuses it", () => {
  const yaml = `${"- ".repeat(100_000)}a\n`;
  assert.equal(readOwnYaml(yaml), undefined);
  assert.throws(() => parseAnyYaml(yaml), /nest/);
});

Deno.test("a filter sees each item of its own list, and no other list", () => {
  const seen = [];
  const keeps = (item) => seen.push(item) === 1;
  const others = { b: ["x", "y"], c: { a: ["x", "y"] } };
  assert.deepEqual(
    readOwnYaml(write({ a: ["p", ["q", "r"]], ...others }), {
      key: "a",
      keeps,
    }),
    toData({ a: ["p"], ...others }),
  );
  assert.deepEqual(seen, ["p", ["q", "r"]]);
});

Deno.test("more keys than are remembered are read", () => {
  const data = new Map(Array.from({ length: 5000 }, (_, i) => [`k${i}`, i]));
  assert.deepEqual(readOwnYaml(write(data)), data);
});
