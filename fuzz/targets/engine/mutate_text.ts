import type { Dice } from "./dice.ts";

/** What means something in at least one of the syntaxes that we read. */
export const TOKENS: readonly string[] = [
  ..."\n\r\t \"'\\{}[]:,#*&!|>%@`-?=.$/;<()+~\0\x1b\x7f\x85\xa0\xff",
  ...["\r\n", "\n\n", "\n  ", ": ", "- ", "? ", " #", "---\n", "...\n", "--"],
  ...["\ufeff", "\u2028", "\ud800", "\udc00", "é", "İ", "🙂", "\\u", "\\x"],
  ...["&a ", "*a", "<<: *a", "!!binary ", "!!set ", "!!int ", "|+\n", ">2-\n"],
  ...["null", "true", "0", "-1", "1e999", "0x1F", ".inf", "9".repeat(20)],
  ...["%", "%zz", "%00", "${", "{{", "**", "[*]", '["', "<<EOF", "data: "],
  ...["__proto__", "constructor", "toString", "length"],
];

type Edit = (text: string, from: number, to: number, dice: Dice) => string;

const splice = (text: string, from: number, to: number, put = "") =>
  text.slice(0, from) + put + text.slice(to);

function editLines(edit: (lines: string[], at: number, dice: Dice) => void) {
  return (text: string, _from: number, _to: number, dice: Dice) => {
    const lines = text.split("\n");
    edit(lines, dice.below(lines.length), dice);
    return lines.join("\n");
  };
}

const EDITS: readonly Edit[] = [
  (text, from, to) => splice(text, from, to),
  (text, from) => text.slice(0, from),
  (text, from, _, dice) => splice(text, from, from, dice.pick(TOKENS)),
  (text, from, to, dice) => splice(text, from, to, dice.pick(TOKENS)),
  (text, from, _, dice) =>
    splice(text, from, from + 1, String.fromCharCode(dice.below(256))),
  (text, from, to) =>
    splice(text, from, to, text.slice(from, to).toUpperCase()),
  // A long run is what shows up recursion and backtracking.
  (text, from, to, dice) => {
    const unit = dice.oneIn(2) ? text.slice(from, to) : dice.pick(TOKENS);
    const times = dice.oneIn(12) ? 16_000 / (unit.length || 1) : dice.below(40);
    return splice(text, from, from, unit.repeat(times));
  },
  // One whole word for another, or for a token.
  (text, _from, _to, dice) => {
    const words = [...text.matchAll(/\w+/g)];
    if (words.length === 0) return text;
    const { index, 0: word } = dice.pick(words);
    const other = dice.oneIn(2) ? dice.pick(words)[0] : dice.pick(TOKENS);
    return splice(text, index, index + word.length, other);
  },
  editLines((lines, at) => lines.splice(at, 1)),
  editLines((lines, at, dice) => lines.splice(at, 0, dice.pick(lines))),
  editLines((lines, at, dice) => {
    lines[at] = dice.oneIn(2) ? ` ${lines[at]}` : lines[at].slice(1);
  }),
  (text, _from, _to, dice) => text.replaceAll("\n", dice.pick(["\r\n", "\r"])),
];

/** Makes one edit to a text, by character, word or line. */
export function mutateText(text: string, dice: Dice): string {
  const from = dice.below(text.length + 1);
  return dice.pick(EDITS)(text, from, from + 1 + dice.below(12), dice);
}
