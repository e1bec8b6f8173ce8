// Values are found in the text and not in parsed data. That leaves every other
// byte alone, and reaches what a tool printed: files, commands and source code.
import {
  isBareSecret,
  restOfPassphrase,
  startsVariable,
} from "./bare_values.ts";
import { EDGE, JSON_ESCAPES, unescape, unescapePercents } from "./escapes.ts";
import type { Found } from "./found.ts";
import { cookieValues } from "./headers.ts";
import {
  BARE_END,
  BESIDE,
  BETWEEN_STRINGS,
  BLOCK_START,
  DEFAULT,
  JSON_SIGN,
  LEADING_SCHEME,
  LINE_BREAK,
  LINE_END,
  LIST_COMMA,
  LIST_START,
  MAP_FIELD,
  NUMBER,
  OWN_LINE,
  PAIR,
  PAIR_NAME,
  PAIR_REVERSED,
  PATH_END,
  PATH_START,
  PREAMBLE,
  QUERY_END,
  QUERY_SIGN,
  SIGN,
  STRING_START,
  TAG_END,
  TAG_TEXT_END,
  TOKEN_END,
  VARIABLE_END,
  WRAPPER,
} from "./syntax.ts";
import type { NameRules } from "./name_rules.ts";
import { mentionsSecret, type Rank, rankName } from "./names.ts";
import {
  isSecretValue,
  isTooShort,
  looksLikeCredential,
  looksRandom,
} from "./values.ts";

/** A name in a text. */
interface Name {
  text: string;
  start: number;
  end: number;
}

const MAX_NAME = 96;
const CONTEXT = 256;
const AFTER_NAME = " \"'`]%*:：=?<>/\t\r\n";
/** What makes one name with the word after it. */
const FIRST_WORD =
  /(?<=\b((?:api|access|auth|client|private|refresh|secret|prior|work) ))/iy;

/** Finds the values that stand under secret names, in a text without escapes. */
export function findAssignments(text: string, rules: NameRules): Found[] {
  const scan = new Scan(text, rules);
  const { hint } = rules;
  hint.lastIndex = 0;
  for (let match; (match = hint.exec(text)) !== null;) {
    const end = hint.lastIndex;
    if (!AFTER_NAME.includes(text[end] ?? EDGE)) continue;
    const name = nameAround(text, match.index, end);
    if (name !== undefined) scan.after(name);
    hint.lastIndex = Math.max(end, scan.done);
  }
  return scan.found;
}

/** Whether a text, under any escapes, may have a name that gives a value a rank. */
export function mayHaveNames(text: string, rules: NameRules): boolean {
  const { hint } = rules;
  hint.lastIndex = 0;
  for (let match; (match = hint.exec(text)) !== null;) {
    const name = nameAround(text, match.index, hint.lastIndex);
    if (name === undefined || rules.parameter(name.text)) return true;
  }
  return false;
}

function nameAround(text: string, at: number, end: number): Name | undefined {
  let start = at;
  while (at - start < MAX_NAME && /[\w.-]/.test(text[start - 1] ?? "")) start--;
  // It starts with an escape, so the next layer has it right.
  if (text[start - 1] === "\\" && /[unrtbf]/.test(text[start])) return;
  while (start < at && /[.-]/.test(text[start])) start++;
  if (text[start - 1] === " ") {
    FIRST_WORD.lastIndex = start;
    start -= FIRST_WORD.exec(text)?.[1].length ?? 0;
  }
  return { text: text.slice(start, end), start, end };
}

/** Reads what follows each name, by every syntax that gives a name a value. */
class Scan {
  readonly found: Found[] = [];
  /** Nothing before this needs reading again. */
  done = 0;
  readonly #text: string;
  readonly #rules: NameRules;
  #hasLogprobs?: boolean;

  constructor(text: string, rules: NameRules) {
    this.#text = text;
    this.#rules = rules;
  }

  after(name: Name): void {
    if (this.#parameter(name)) return;
    const rank = this.#inLogin(name, this.#rules.field(name.text));
    if (rank === undefined || this.#isModelToken(name)) return;
    if (this.#assigned(name, rank) || this.#paired(name, rank)) return;
    if (!this.#tagged(name, rank)) this.#beside(name, rank);
  }

  /** After a user's name `pass` is no verdict, and in a connection string `Pwd` no folder. */
  #inLogin({ text, start }: Name, rank: Rank | undefined): Rank | undefined {
    const login = text === "pass"
      ? /\buser(?:name)?["']? ?[:=] ?["']?[\w.@%+-]+["']?[,&\s]+["']?$/.test(
        this.#before(start),
      )
      : this.#text[start - 1] === ";" && /^pwd$/i.test(text);
    return rank && login ? "certain" : rank;
  }

  /** A piece of a model's text, beside its probability. */
  #isModelToken({ text, start, end }: Name): boolean {
    return text === "token" &&
      (this.#hasLogprobs ??= /logprob/i.test(this.#text)) &&
      /logprob/i.test(this.#before(start, 64) + this.#after(end));
  }

  /** `?token=…`, and the fields of a form. */
  #parameter(name: Name): boolean {
    const start = this.#skip(QUERY_SIGN, name.end);
    if (start === undefined) return false;
    const lead = this.#before(name.start, 48);
    const first = /(?:^|["\0])$/.test(lead);
    if (!first && !/(?:[?&#]|&amp;)(?:\w+(?:\[|%))?$/.test(lead)) return false;
    const end = this.#search(QUERY_END, start);
    this.done = Math.max(this.done, end - CONTEXT);
    if (first && !/^&[\w.%[\]-]+=/.test(this.#after(end))) return false;
    const rank = this.#inLogin(name, this.#rules.parameter(name.text));
    if (rank === undefined || this.#text.startsWith("\\/", end)) return true;
    const secret = unescapePercents(this.#text.slice(start, end));
    if (isSecretValue(rank, secret) && !/^[$#]?\{/.test(secret)) {
      this.#add(start, end, secret, "secret parameter");
    }
    return true;
  }

  /** `NAME=…`, `name: …` and `"name": …`. */
  #assigned(name: Name, rank: Rank): boolean {
    SIGN.lastIndex = name.end;
    const [whole, closing, sign] = SIGN.exec(this.#text) ?? [];
    if (whole === undefined) return false;
    const json = this.#skip(JSON_SIGN, name.end);
    const start = name.end + whole.length;
    const at = json ?? this.#skip(PREAMBLE, start) ?? start;
    // `ok ? "password" : "text"` assigns nothing.
    if (/\? ?["']?$/.test(this.#before(name.start, 3)) && sign[0] === " ") {
      return true;
    }
    if (/^(?:set-)?cookie$/i.test(name.text)) return this.#cookies(name, at);
    const wrapped = /[{\r\n]/.test(this.#text[at] ?? "")
      ? this.#skip(WRAPPER, at)
      : this.#skip(BLOCK_START, at);
    if (wrapped !== undefined) return this.#value(name, rank, wrapped, ": ");
    if (json === undefined && this.#lines(name, rank, at)) return true;
    if (rank !== "doubtful" && /s$/i.test(name.text)) this.#map(at);
    let item = this.#skip(LIST_START, at);
    if (item !== undefined) {
      while (item !== undefined) {
        const end = this.#quoted(name, rank, item, json !== undefined);
        item = this.#skip(LIST_COMMA, end);
      }
    } else if (json !== undefined && this.#text[at] === '"') {
      this.#quoted(name, rank, at, true);
    } else if (json !== undefined && this.#skip(NUMBER, at)) {
      // `password: 1234` is a secret, and `api_key: 3` a count.
      const end = NUMBER.lastIndex;
      const long = rank === "certain" && end - at >= 16;
      if (!long && !/password$/i.test(name.text)) return true;
      this.found.push({ start: at, end, kind: NUMERIC_PASSWORD });
    } else {
      const bare = closing === "" || closing === "**";
      const quoted = this.#skip(STRING_START, at) !== undefined;
      this.#value(name, bare || quoted ? rank : atMost(rank), at, sign);
    }
    return true;
  }

  /** YAML's values on lines of their own, under their name. */
  #lines(name: Name, rank: Rank, from: number): boolean {
    let end = from;
    for (let at; (at = this.#skip(OWN_LINE, end)) !== undefined;) {
      this.#value(name, atMost(rank), at, " ");
      end = this.#search(LINE_BREAK, at);
    }
    return end > from;
  }

  /** `"api_keys": {"openai": …}`, whose own names say nothing. */
  #map(from: number): void {
    for (let at; (at = this.#skip(MAP_FIELD, from)) !== undefined;) {
      const name = /[\w.-]+/.exec(this.#text.slice(from, at))![0];
      from = this.#search(TOKEN_END, at);
      const value = this.#text.slice(at, from);
      // As `client_id` and `public_key` do, its own name may clear a value.
      const cleared = rankName(`secret_key_${name}`) === undefined ||
        mentionsSecret(name) || this.#rules.allows(name);
      if (!cleared && value.length >= 24 && isSecretValue("doubtful", value)) {
        this.#add(at, from, value);
      }
    }
  }

  /** A name and a value that are each the value of a field. */
  #paired(name: Name, rank: Rank): boolean {
    // Most names in prose and code follow a word and a space, and so no sign.
    const spaced = this.#text[name.start - 1] === " ";
    if (spaced && !/[:=]/.test(this.#text[name.start - 2] ?? "")) return false;
    const lead = this.#before(name.start);
    if (!PAIR_NAME.test(lead.slice(-80))) return false;
    const at = this.#skip(PAIR, name.end);
    if (at !== undefined) {
      return this.#text[at - 1] === ">"
        ? this.#tagText(rank, at)
        : this.#value(name, rank, at, ": ");
    }
    const reversed = PAIR_REVERSED.exec(lead);
    if (reversed === null || !isSecretValue(rank, reversed[2])) return false;
    const start = name.start - reversed[0].length +
      reversed[0].indexOf(reversed[1] + reversed[2] + reversed[1], 7) + 1;
    this.#add(start, start + reversed[2].length, reversed[2]);
    return true;
  }

  /** `<Password>…</Password>`, and `<entry key="password">…</entry>`. */
  #tagged(name: Name, rank: Rank): boolean {
    if (this.#text[name.start - 1] === " ") return false;
    const lead = this.#before(name.start, 48);
    if (!/<(?:\w+:|\w+ (?:name|key)=["'])?$/.test(lead)) return false;
    const at = this.#skip(TAG_END, name.end);
    return at !== undefined && this.#tagText(rank, at);
  }

  #tagText(rank: Rank, start: number): boolean {
    const end = this.#search(TAG_TEXT_END, start);
    const value = this.#text.slice(start, end);
    const closed = /^(?:\s*<\/|\]\]>)/.test(this.#after(end));
    if (closed && !value.includes("\n") && isSecretValue(rank, value)) {
      this.#add(start, end, unescape(value));
    }
    return true;
  }

  /** With no sign between them, only the value can show that it is one. */
  #beside(name: Name, rank: Rank): void {
    const fallback = this.#skip(DEFAULT, name.end);
    if (fallback !== undefined) {
      this.#quoted(name, rank === "certain" ? "likely" : rank, fallback, false);
      return;
    }
    const at = this.#skip(BESIDE, name.end);
    if (at === undefined) return;
    const lead = this.#before(name.start, 3);
    if (this.#text[name.end] === "/") {
      const end = this.#search(PATH_END, at);
      const value = this.#text.slice(at, end);
      // After a plural comes the id of one of them.
      const named = /^[a-z_-]{3,}(?:Key|Token)?(?<!s)$/.test(name.text) &&
        PATH_START.test(this.#before(name.start));
      if (named && isSecretValue("doubtful", value)) this.#add(at, end, value);
    } else if (/(?:^|[\s"'\0])--$/.test(lead) && this.#text[at] !== "-") {
      // A manual goes on with a word: "the --password option".
      const word = !/^[A-Za-z]+\d/.test(this.#after(at));
      this.#value(name, rank === "certain" && word ? "likely" : rank, at, " ");
    } else if (rank !== "doubtful") {
      const sign = this.#text.startsWith(" is ", name.end) ? " is " : " ";
      this.#value(
        name,
        rank === "possible" ? "doubtful" : "possible",
        at,
        sign,
      );
    }
  }

  #cookies(name: Name, at: number): boolean {
    let start = this.#skip(LIST_START, at) ?? at;
    if (/["']/.test(this.#text[start] ?? "")) start++;
    const header = this.#text.slice(start, this.#search(LINE_END, start));
    this.done = start + header.length;
    let from = 0;
    for (const value of cookieValues(name.text, header)) {
      from = header.indexOf(value, from);
      const named = header[from - 1] === "=" && /^[\w%.:|+/=~-]+$/.test(value);
      if (named ? looksLikeCredential(value) : looksRandom(value)) {
        this.#add(start + from, start + from + value.length, value, "cookie");
      }
    }
    return true;
  }

  #value(name: Name, rank: Rank, at: number, sign: string): true {
    const quote = this.#skip(STRING_START, at);
    if (quote === undefined) this.#bare(name, rank, at, sign);
    else this.#quoted(name, rank, quote, false);
    return true;
  }

  /**
   * Reads the string whose quote is at `at`, and gives where it ends.
   *
   * @param data Whether it is a field of JSON, and so cannot be source code.
   */
  #quoted(name: Name, rank: Rank, at: number, data: boolean): number {
    const text = this.#text;
    const quote = text[at];
    let end = at + 1;
    while (end < text.length && !`${quote}\n${EDGE}`.includes(text[end])) {
      end += text[end] === "\\" && text[end + 1] !== EDGE ? 2 : 1;
    }
    end = Math.min(end, text.length);
    const raw = text.slice(at + 1, end);
    const value = unescape(raw, JSON_ESCAPES);
    const closed = text[end] === quote;
    if (!data) {
      const crosses = quote !== '"' && /(?<!\\)"\s*[,:\]}]|\\n/.test(raw);
      if (!closed || crosses || BETWEEN_STRINGS.test(raw)) return end;
      if (isLabel(name.text, value)) return end;
    }
    if (isSecretValue(rank, value) && !isRowKey(name, rank, value)) {
      // A string that was cut short is only a part of a secret.
      this.#add(at + 1, end, closed ? value : undefined);
    }
    return end;
  }

  #bare(name: Name, rank: Rank, at: number, sign: string): void {
    const start = this.#skip(LEADING_SCHEME, at) ?? at;
    const before = this.#before(name.start);
    const listed = startsVariable({ name: name.text, sign, before });
    const stop = this.#search(listed ? VARIABLE_END : BARE_END, start);
    this.done = Math.max(this.done, stop - CONTEXT);
    // An escape ends it, so the next layer has all of it.
    if (this.#text[stop] === "\\" || isTooShort(rank, stop - start)) return;
    const wholeLine = sign === "=" && /(?:^|[\n\0]|export )$/.test(before) &&
      !/["'`<]/.test(this.#text[stop] ?? "");
    const closers = wholeLine ? ",;" : ",;.:)]}*";
    let end = stop;
    while (end > start && closers.includes(this.#text[end - 1])) end--;
    const value = this.#text.slice(start, end);
    const after = this.#after(end);
    const whole = this.#text.slice(start, stop);
    const bare = { name: name.text, sign, value, before, after };
    const rest = rank === "certain" ? restOfPassphrase(bare) : "";
    if (rest) return this.#add(start, end + rest.length, value + rest);
    if (!isSecretValue(rank, whole) && !isSecretValue(rank, value)) return;
    if (isRowKey(name, rank, value)) return;
    if (isBareSecret(rank, bare)) this.#add(start, end, value);
  }

  #add(start: number, end: number, secret?: string, kind = "secret field") {
    this.found.push({ start, end, secret, kind });
    this.done = Math.max(this.done, end);
  }

  /** Where a sticky pattern ends, if it matches at `at`. */
  #skip(pattern: RegExp, at: number): number | undefined {
    pattern.lastIndex = at;
    return pattern.test(this.#text) ? pattern.lastIndex : undefined;
  }

  /** Where a global pattern, which also matches the text's end, next matches. */
  #search(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    return pattern.exec(this.#text)!.index;
  }

  #before(at: number, length = CONTEXT): string {
    return this.#text.slice(Math.max(0, at - length), at);
  }

  #after(at: number): string {
    return this.#text.slice(at, at + CONTEXT);
  }
}

/** The kind of a JSON number that is a password. Its mask needs quotes. */
export const NUMERIC_PASSWORD = "numeric password";

function atMost(rank: Rank): Rank {
  return rank === "doubtful" ? rank : "possible";
}

/** Under a name such as `key`, a value as long as generated ids are, or an MD5. */
function isRowKey(name: Name, rank: Rank, value: string): boolean {
  return rank === "doubtful" && (value.length < 24 ||
    /^[\da-f]{32}$/.test(value) && rankName(name.text) === "doubtful");
}

/** In source code: the name again, or that of a variable or a header. */
function isLabel(name: string, value: string): boolean {
  const squash = (text: string) => text.replace(/[\W_]/g, "").toLowerCase();
  return value.length < 3 || // A type, as Python quotes one, or the name of a setting.
    /^_?[A-Z]\w+PrivateKey$|^[a-z_]+_api_key$/.test(value) ||
    squash(name).endsWith(squash(value).replace(/^x(?=.{6})/, "")) ||
    /^[A-Z_]+_(?:KEY|TOKEN|SECRET|PASSWORD)$|: ?$|^Bearer ?$| \w{1,16}=$/.test(
      value,
    );
}
