// Tools' output reaches a model as JSON, often within JSON. Rather than teach
// each pattern every escape, a text is searched once for each layer of them.
import { firstWhere } from "../base/first_where.ts";
import type { Span } from "../base/spans.ts";

/** Stands, in an inner layer, where a string of the layer around it ended. */
export const EDGE = "\0";

/**
 * The escapes of JSON, and its quotes, which become an {@linkcode EDGE}. With
 * them, a quote as Python and HTML escape it.
 */
export const JSON_ESCAPES = /\\(?:u[\da-fA-F]{4}|["'\\/nrtbf])|"|&quot;/g;
/** A terminal's colours, under any layers of JSON. They stand for nothing. */
// deno-lint-ignore no-control-regex
const COLOURS = /(?:\x1b|\\{1,16}u001[bB])\[[\d;]{0,32}[mK]/g;
/** The escapes of JSON, Python, URLs and HTML. */
export const ALL_ESCAPES =
  /\\(?:u[\da-fA-F]{4}|[nrtbf!-/:-@[-`{-~])|%(?:[0-7][\da-fA-F]|[cdCD][\da-fA-F]%[\da-fA-F]{2}|[eE][\da-fA-F](?:%[\da-fA-F]{2}){2}|[fF][0-4](?:%[\da-fA-F]{2}){3})|&(?:#\d{1,6}|#[xX][\da-fA-F]{1,5}|amp|lt|gt|quot|apos);/g;

const MAX_LAYERS = 6;
const MAX_PARTS = 2 ** 12;
const CONTROLS = "\n\r\t\b\f";
const NAMED: Readonly<Record<string, string>> = {
  '"': EDGE,
  "&amp;": "&",
  "&lt;": "<",
  "&gt;": ">",
  "&quot;": '"',
  "&apos;": "'",
};

/** What `find` finds in a text and under each layer of escapes, by its place in the text. */
export function findInLayers<T extends Span>(
  text: string,
  escapes: RegExp,
  find: (layer: string) => T[],
  layers = MAX_LAYERS,
): T[] {
  const found = find(text);
  const plain = escapes === JSON_ESCAPES && !text.includes("\\") &&
    !text.includes("&quot;");
  if (layers === 0 || plain) return found;
  const inner = undoLayer(text, escapes);
  if (inner.length === text.length) return found;
  let outer: ((at: number) => number) | undefined;
  for (const span of findInLayers(inner, escapes, find, layers - 1)) {
    outer ??= placesOutside(text, escapes);
    // A colour that follows a span is no part of it.
    const end = escapes === COLOURS ? outer(span.end - 1) + 1 : outer(span.end);
    found.push({ ...span, start: outer(span.start), end });
  }
  return found;
}

/** Calls `use` with the place and length of each escape, and what it stands for. */
function eachEscape(
  text: string,
  escapes: RegExp,
  use: (at: number, length: number, character: string) => void,
): void {
  escapes.lastIndex = 0;
  for (let match; (match = escapes.exec(text)) !== null;) {
    const [escape] = match;
    use(match.index, escape.length, escapes === COLOURS ? "" : decode(escape));
  }
}

/** `replace` would hold every match at once, which takes many times the text. */
function undoLayer(text: string, escapes: RegExp): string {
  const slices: string[] = [];
  const parts: string[] = [];
  let from = 0;
  eachEscape(text, escapes, (at, length, character) => {
    parts.push(text.slice(from, at), character);
    if (parts.length >= MAX_PARTS) slices.push(parts.splice(0).join(""));
    from = at + length;
  });
  return slices.concat(parts, text.slice(from)).join("");
}

/** Makes what turns a place in the layer under a text into one in the text. */
function placesOutside(text: string, escapes: RegExp): (at: number) => number {
  // Once past n of `ends`, the inner text is `lags[n]` behind the outer.
  const ends: number[] = [];
  const lags = [0];
  eachEscape(text, escapes, (at, length, character) => {
    if (character.length === length) return;
    const lag = lags[lags.length - 1] + length - character.length;
    ends.push(at + length - lag);
    lags.push(lag);
  });
  return (at) => at + lags[firstWhere(ends, (end) => end > at)];
}

/** What `find` finds in a text as a terminal shows it, with no colour codes. */
export function findUnderColours<T extends Span>(
  text: string,
  find: (shown: string) => T[],
): T[] {
  const coloured = text.includes("\x1b") || text.includes("u001");
  return findInLayers(text, COLOURS, find, coloured ? 1 : 0);
}

/** A text with one layer of escapes undone. */
export function unescape(text: string, escapes = ALL_ESCAPES): string {
  return text.replace(
    escapes,
    (escape) => escape === '"' ? escape : decode(escape),
  );
}

/** A value as a URL or a form means it. */
export function unescapePercents(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, decode);
}

function decode(escape: string): string {
  if (escape[0] === "\\") {
    return escape.length === 2
      ? CONTROLS.charAt("nrtbf".indexOf(escape[1])) || escape[1]
      : String.fromCharCode(parseInt(escape.slice(2), 16));
  }
  const named = NAMED[escape];
  if (named !== undefined) return named;
  if (escape[0] === "&") {
    return String.fromCodePoint(Number(`0${escape.slice(2, -1)}`));
  }
  try {
    return decodeURIComponent(escape);
  } catch {
    return escape;
  }
}
