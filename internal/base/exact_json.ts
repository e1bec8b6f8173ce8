// JSON as it was written. `JSON.parse` rounds big integers, turns `1.0` into
// `1` and moves keys that look like numbers to the front.
import { MAX_DEPTH } from "./json.ts";

/** A number whose spelling a JavaScript number would lose. */
export class Numeral {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** JSON data with its digits and key order. Bytes come only from YAML. */
export type Data =
  | null
  | boolean
  | number
  | string
  | Numeral
  | Uint8Array
  | Data[]
  | Map<string, Data>;

/** Whether data is a list or a map. */
export function isContainer(data: unknown): data is Data[] | Map<string, Data> {
  return data instanceof Map || Array.isArray(data);
}

/** The syntax of a JSON number. */
export const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

/** The number that JSON text spells, or a numeral if it would print otherwise. */
export function exactNumber(text: string): number | Numeral {
  const number = Number(text);
  return String(number) === text ? number : new Numeral(text);
}

/**
 * Parses JSON exactly. Gives `undefined` for text that is not JSON, repeats a
 * key, nests too deep or holds more than `maxValues` values.
 */
export function parseExact(
  text: string,
  maxValues = Infinity,
): Data | undefined {
  try {
    return new Parser(text, maxValues).parse();
  } catch {
    return undefined;
  }
}

/** Compact JSON text. Throws a `TypeError` for what JSON cannot hold. */
export function stringifyExact(data: Data): string {
  // Joined once, as joining at each level would copy a long text as often.
  const parts: string[] = [];
  addParts(data, parts);
  return parts.join("");
}

function addParts(data: Data, parts: string[]): void {
  const isList = Array.isArray(data);
  if (!isList && !(data instanceof Map)) {
    return void parts.push(scalarText(data));
  }
  parts.push(isList ? "[" : "{");
  let comma = "";
  data.forEach((item: Data, key: string | number) => {
    parts.push(isList ? comma : `${comma}${JSON.stringify(key)}:`);
    addParts(item, parts);
    comma = ",";
  });
  parts.push(isList ? "]" : "}");
}

function scalarText(data: Data): string {
  if (data instanceof Numeral) return data.text;
  if (data instanceof Uint8Array) throw new TypeError("JSON cannot hold bytes");
  if (typeof data === "number" && !Number.isFinite(data)) {
    throw new TypeError(`JSON cannot hold ${data}`);
  }
  return JSON.stringify(data);
}

/** Ordinary objects and numbers, or whatever `readNumeral` makes of numerals. */
export function toPlain(
  data: Data,
  readNumeral: (text: string) => unknown = Number,
): unknown {
  if (data instanceof Numeral) return readNumeral(data.text);
  if (Array.isArray(data)) return data.map((d) => toPlain(d, readNumeral));
  if (!(data instanceof Map)) return data;
  return Object.fromEntries(
    [...data].map(([key, value]) => [key, toPlain(value, readNumeral)]),
  );
}

/** Data for a plain value, leaving out `undefined` fields. Data passes through. */
export function toData(value: unknown): Data {
  if (Array.isArray(value)) return value.map(toData);
  if (typeof value === "bigint") return exactNumber(String(value));
  if (typeof value !== "object" || value === null) {
    return (value ?? null) as Data;
  }
  if (
    value instanceof Map || value instanceof Numeral ||
    value instanceof Uint8Array
  ) return value;
  const fields = Object.entries(value).filter(([, v]) => v !== undefined);
  return new Map(fields.map(([key, item]) => [key, toData(item)]));
}

const BACKSLASH = 92;
const ESCAPED = /[^ -[\]-\uffff]/;
const WORD = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;

/** The index of the quote that closes the string opened at `open`, or -1. */
export function closingQuote(text: string, open: number): number {
  for (let end = open;;) {
    end = text.indexOf('"', end + 1);
    let before = end - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if (end < 0 || (end - before) % 2 === 1) return end;
  }
}

class Parser {
  readonly #text: string;
  #valuesLeft: number;
  #at = 0;

  constructor(text: string, maxValues: number) {
    this.#text = text;
    this.#valuesLeft = maxValues;
  }

  parse(): Data {
    const data = this.#value(0);
    this.#expect(this.#peek() === undefined);
    return data;
  }

  #value(depth: number): Data {
    this.#expect(depth <= MAX_DEPTH && this.#valuesLeft-- > 0);
    if (this.#peek() === '"') return this.#string();
    if (this.#take("[")) {
      const items: Data[] = [];
      if (this.#take("]")) return items;
      do items.push(this.#value(depth + 1)); while (this.#take(","));
      this.#expect(this.#take("]"));
      return items;
    }
    if (this.#take("{")) {
      const fields = new Map<string, Data>();
      if (this.#take("}")) return fields;
      do {
        this.#expect(this.#peek() === '"');
        const key = this.#string();
        this.#expect(this.#take(":") && !fields.has(key));
        fields.set(key, this.#value(depth + 1));
      } while (this.#take(","));
      this.#expect(this.#take("}"));
      return fields;
    }
    WORD.lastIndex = this.#at;
    this.#expect(WORD.test(this.#text));
    const word = this.#text.slice(this.#at, this.#at = WORD.lastIndex);
    return word[0] > "9" ? JSON.parse(word) : exactNumber(word);
  }

  #string(): string {
    const open = this.#at;
    this.#at = closingQuote(this.#text, open) + 1;
    const quoted = this.#text.slice(open, this.#at);
    // A slice shares its memory with the text, and is quicker to make.
    return quoted === "" || ESCAPED.test(quoted)
      ? JSON.parse(quoted)
      : quoted.slice(1, -1);
  }

  #peek(): string | undefined {
    for (;; this.#at++) {
      const next = this.#text[this.#at];
      if (next !== " " && next !== "\n" && next !== "\r" && next !== "\t") {
        return next;
      }
    }
  }

  #take(character: string): boolean {
    if (this.#peek() !== character) return false;
    this.#at++;
    return true;
  }

  #expect(condition: boolean): void {
    if (!condition) throw new SyntaxError("Not JSON");
  }
}
