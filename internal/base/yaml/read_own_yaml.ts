// Reads the part of YAML that `writeYaml` writes, several times as fast as a
// full parser and in a fraction of the memory. It gives up at anything else,
// and so has no errors of its own: the full parser reads or refuses the rest.
import {
  closingQuote,
  type Data,
  exactNumber,
  JSON_NUMBER,
} from "../exact_json.ts";
import { MAX_DEPTH } from "../json.ts";

const SPACE = 32;
const LINE_FEED = 10;
const DASH = 45;
/** A block is unindented a slice at a time, as `replace` holds a piece per line. */
const SLICE = 2 ** 16;
const MAX_KEYS = 2 ** 12;

/** YAML limits the length of a key. */
const BARE_KEY = /[A-Za-z_/$][ -~]{0,999}?(?=:[ \n])/y;
const BARE_TEXT = /[A-Za-z_/$][ -~]*/y;
/** What ends bare text early. */
const NOT_TEXT = /: | #|[: ]$/;
const KEYWORD = /^(?:true|false|null)$/i;
const KEYWORDS = new Map([["true", true], ["false", false], ["null", null]]);
/** Characters that YAML forbids, or that may count as a line break. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/u;
const BLOCK_HEADER = /\|[+-]?\n/y;
const SPACES = / */y;

/** Is shown each item of one list as it is read, so that few need be held. */
export interface ItemFilter {
  /** The list's key in the outermost mapping. */
  key: string;
  /** Whether the item stays in the list. If it throws, the reader gives up. */
  keeps(item: Data): boolean;
}

/** The data of a text in the writer's own style, or `undefined` for any other. */
export function readOwnYaml(
  text: string,
  filter?: ItemFilter,
): Data | undefined {
  try {
    return new Reader(text, filter).read();
  } catch {
    return undefined;
  }
}

/** Each method that reads a value ends at the first character of the next one. */
class Reader {
  readonly #text: string;
  readonly #filter?: ItemFilter;
  /** Keys by their source. A few come over and over, and can share one string. */
  readonly #keys = new Map<string, string>();
  #at = 0;
  /** The column of `#at`, or -1 once the text has ended. */
  #column = 0;

  constructor(text: string, filter?: ItemFilter) {
    this.#text = text;
    this.#filter = filter;
  }

  read(): Data {
    this.#expect(this.#text.endsWith("\n"));
    const data = this.#collection(0);
    this.#expect(this.#column < 0);
    return data;
  }

  #collection(depth: number, filter?: ItemFilter): Data {
    this.#expect(depth <= MAX_DEPTH);
    return this.#atItem() ? this.#list(depth, filter) : this.#mapping(depth);
  }

  #list(depth: number, filter?: ItemFilter): Data[] {
    const column = this.#column;
    const items: Data[] = [];
    do {
      this.#at += 2;
      this.#column += 2;
      const item = this.#atItem() || this.#keyEnd() >= 0
        ? this.#collection(depth + 1)
        : this.#scalar(column);
      if (filter?.keeps(item) ?? true) items.push(item);
    } while (this.#column === column && this.#atItem());
    return items;
  }

  #mapping(depth: number): Map<string, Data> {
    const column = this.#column;
    const fields = new Map<string, Data>();
    do {
      const key = this.#key();
      this.#expect(!fields.has(key));
      if (this.#text.charCodeAt(this.#at) === SPACE) {
        this.#at++;
        fields.set(key, this.#scalar(column));
      } else {
        this.#nextLine(this.#at);
        this.#expect(this.#column > column);
        const isFiltered = depth === 0 && key === this.#filter?.key;
        const filter = isFiltered ? this.#filter : undefined;
        fields.set(key, this.#collection(depth + 1, filter));
      }
    } while (this.#column === column);
    return fields;
  }

  #atItem(): boolean {
    return this.#text.charCodeAt(this.#at) === DASH &&
      this.#text.charCodeAt(this.#at + 1) === SPACE;
  }

  /** The index of the colon, if a key starts here, or else -1. */
  #keyEnd(): number {
    const text = this.#text;
    if (text[this.#at] !== '"') return this.#endOf(BARE_KEY);
    const end = closingQuote(text, this.#at) + 1;
    return end > 0 && text[end] === ":" ? end : -1;
  }

  #key(): string {
    const end = this.#keyEnd();
    this.#expect(end >= 0);
    const source = this.#text.slice(this.#at, end);
    this.#at = end + 1;
    let key = this.#keys.get(source);
    if (key !== undefined) return key;
    if (this.#keys.size === MAX_KEYS) this.#keys.clear();
    this.#keys.set(source, key = this.#newKey(source));
    return key;
  }

  #newKey(source: string): string {
    if (source[0] !== '"') {
      this.#expect(!KEYWORD.test(source) && !NOT_TEXT.test(source));
      return source;
    }
    this.#expect(source.length <= 1000);
    return this.#unquote(source);
  }

  /** @param parent The column of the key or dash that the value belongs to. */
  #scalar(parent: number): Data {
    const text = this.#text;
    const start = this.#at;
    if (text[start] === '"') return this.#quoted(parent);
    if (text[start] === "|") return this.#block(parent);
    const bareEnd = this.#endOf(BARE_TEXT);
    const end = bareEnd >= 0 ? bareEnd : text.indexOf("\n", start);
    const source = text.slice(start, end);
    this.#nextLine(end);
    if (bareEnd < 0) {
      if (source === "{}") return new Map();
      if (source === "[]") return [];
      return source[0] === "[" && source.endsWith("]")
        ? source.slice(1, -1).split(", ").map((item) => this.#number(item))
        : this.#number(source);
    }
    const keyword = source.length <= 5 && KEYWORD.test(source);
    this.#expect(keyword ? KEYWORDS.has(source) : !NOT_TEXT.test(source));
    return keyword ? KEYWORDS.get(source)! : source;
  }

  #number(source: string): Data {
    this.#expect(JSON_NUMBER.test(source));
    return exactNumber(source);
  }

  /** A JSON string, which may go on after an escaped line break. */
  #quoted(parent: number): string {
    const end = closingQuote(this.#text, this.#at) + 1;
    this.#expect(end > 0);
    let source = this.#text.slice(this.#at, end);
    this.#nextLine(end);
    if (source.includes("\n")) {
      // The writer breaks a line only after `\n`, so the backslash is no pair's.
      const lineBreak = new RegExp(
        String.raw`(?<=\\n)\\\n {${parent + 2}}(?=\S)`,
        "g",
      );
      source = source.replace(lineBreak, "");
    }
    return this.#unquote(source);
  }

  #unquote(source: string): string {
    this.#expect(!UNPRINTABLE.test(source));
    return JSON.parse(source);
  }

  /** A literal block, of which every line is empty or has the first one's indent. */
  #block(parent: number): string {
    const text = this.#text;
    const chomping = text[this.#at + 1];
    const start = this.#endOf(BLOCK_HEADER);
    this.#expect(start >= 0);
    this.#nextLine(start - 1);
    const indent = this.#column;
    this.#expect(indent > parent && /\S/.test(text[this.#at]));
    const lineStart = "\n".padEnd(indent + 1);
    const outside = new RegExp(`\n(?!\n| {${indent}})`, "g");
    outside.lastIndex = start;
    const end = outside.exec(text)!.index;
    let last = end;
    while (chomping !== "+" && text.charCodeAt(last - 1) === LINE_FEED) last--;
    // A last line of spaces alone is chomped or kept by rules of its own.
    this.#expect(text.charCodeAt(last - 1) !== SPACE);
    const slices: string[] = [];
    for (let from = this.#at; from < last;) {
      const to = from + SLICE < last ? text.indexOf("\n", from + SLICE) : last;
      const slice = text.slice(from, from = to);
      this.#expect(!UNPRINTABLE.test(slice));
      slices.push(slice.split(lineStart).join("\n"));
    }
    if (chomping !== "-") slices.push("\n");
    this.#nextLine(end);
    return slices.join("");
  }

  /** Moves from the end of a line to the first character of the next. */
  #nextLine(end: number): void {
    const text = this.#text;
    this.#expect(text.charCodeAt(end) === LINE_FEED);
    this.#at = end + 1;
    const left = text.length - this.#at;
    const ended = left === 0 || (left === 4 && text.endsWith("...\n"));
    this.#at = ended ? text.length : this.#endOf(SPACES);
    this.#column = ended ? -1 : this.#at - end - 1;
  }

  /** Where a pattern that starts here ends, or -1 if it does not match. */
  #endOf(pattern: RegExp): number {
    pattern.lastIndex = this.#at;
    return pattern.test(this.#text) ? pattern.lastIndex : -1;
  }

  #expect(condition: boolean): void {
    if (!condition) throw new SyntaxError("Not in the writer's style");
  }
}
