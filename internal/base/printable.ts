import { sharedStart } from "./shared_ends.ts";

// Every control but tab and line feed, and the marks that reorder text.
const UNSAFE = /[^\P{Cc}\t\n]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Text that stays text in a terminal: control characters become `\u001b`. */
export function printable(text: string): string {
  return text.replace(UNSAFE, unicodeEscape);
}

/** One UTF-16 code unit as JSON and YAML escape it. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** A value as one word for a POSIX shell. */
export function quoteForShell(value: string): string {
  return /^[\w.:/-]+$/.test(value)
    ? value
    : `'${value.replaceAll("'", "'\\''")}'`;
}

/** A value as one printable line of JSON, cut to about `max` characters. */
export function preview(value: unknown, max = 200): string {
  return printable(shorten(toLine(value), max));
}

/** Up to `max` characters of a text, with `…` wherever it goes on. */
export function shorten(text: string, max: number, from = 0): string {
  return (from > 0 ? "…" : "") + text.slice(from, from + max) +
    (text.length > from + max ? "…" : "");
}

/** Where to start showing `max` characters of two texts, to see where they part. */
export function skipShared(left: string, right: string, max: number): number {
  const shared = sharedStart(left, right);
  return shared > max / 2 ? shared - Math.floor(max / 3) : 0;
}

/** Previews two values, skipping a long shared start so the difference shows. */
export function previewPair(
  left: unknown,
  right: unknown,
  max = 120,
): [string, string] {
  if (typeof left === "string" && typeof right === "string") {
    // No more than this is shown, and long texts are slow to escape.
    const shared = sharedStart(left, right);
    [left, right] = [left, right]
      .map((text) =>
        text.slice(Math.max(0, shared - 8 * max), shared + 8 * max)
      );
  }
  let lines = [toLine(left), toLine(right)];
  if (lines[0] !== lines[1] && looksOf(lines[0]) === looksOf(lines[1])) {
    lines = lines.map((line) => line.replace(/[^ -~]/g, unicodeEscape));
  }
  const from = skipShared(lines[0], lines[1], max);
  const [a, b] = lines.map((line) => printable(shorten(line, max, from)));
  return [a, b];
}

/** The same for texts that differ by accents' forms, kinds of space or unseen marks. */
function looksOf(text: string): string {
  return text.normalize("NFKC").replace(/\p{Cf}/gu, "");
}

function toLine(value: unknown): string {
  if (typeof value === "bigint") return String(value);
  const digits = (_: string, item: unknown) =>
    typeof item === "bigint" ? String(item) : item;
  return JSON.stringify(value, digits) ?? "(absent)";
}

/** Recorded text in a heading must not begin a line that poses as a turn. */
export function oneLine(text: string): string {
  return printable(text).replaceAll("\n", "\\n");
}
