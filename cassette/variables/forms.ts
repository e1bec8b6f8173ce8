// The ways in which one value is written in traffic.
import type { Span } from "../../internal/base/spans.ts";

/** Writes a value in one way. */
export type Form = (value: string) => string;

/** What a value is, which decides how it is written and where it ends. */
export type ValueKind = "folder" | "date" | "port" | "text";

/** One text that a recorded value may appear as. */
export interface Spelling {
  text: string;
  /** Where the text starts, tells whether it is not part of something longer. */
  alone: RegExp;
  /** Every form that gives this text, the plainest first. */
  forms: Form[];
  /** Whether it is only a folder's last name, which is often a common word. */
  partial: boolean;
}

/** Text as it stands between the quotes of a JSON string. */
export const inJson: Form = (text) => JSON.stringify(text).slice(1, -1);
/** A path as it stands in a URL. */
export const inUrl: Form = (path) => encodeURI(path.toWellFormed());
/** A path as one word of a shell command, with no quotes. */
export const inShell: Form = (path) =>
  path.replace(/[ \t'"\\$`&|;<>()*?!#[\]{}]/g, "\\$&");

const inAscii: Form = (text) =>
  inJson(text).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
const XML: Record<string, string> = { "&": "amp", "<": "lt", ">": "gt" };
const dashed: Form = (text) => text.replace(/[^A-Za-z0-9]/g, "-");
const lastName: Form = (path) => path.split(/[\\/]/).at(-1)!;

const ESCAPED: Form[] = [
  (text) => text,
  inJson,
  (text) => inJson(inJson(text)),
  inAscii,
  (text) => inJson(text).replaceAll("/", "\\/"),
  inUrl,
  (text) => encodeURIComponent(text.toWellFormed()),
  (text) => text.replace(/[&<>]/g, (sign) => `&${XML[sign]};`),
  inShell,
  (text) => inJson(inShell(text)),
];
/** Agents name their own folders after the project's, as in `-home-ann-shop`. */
const DERIVED: Form[] = [(path) => path.replaceAll("\\", "/"), dashed];
const PARTIAL: Form[] = [
  lastName,
  (path) => dashed(lastName(path)).toLowerCase(),
];

/** Names of months and days, in English. */
export const MONTHS: string[] = ("January February March April May June July " +
  "August September October November December").split(" ");
export const DAYS: string[] =
  "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");

/** In the letters of Unicode's date patterns. One that is doubled has a zero. */
const DATES: Form[] = [
  ...["y-MM-dd", "y/MM/dd", "y/M/d", "y年M月d日", "EEE MMM dd y"],
  ...["M/d/y", "MM/dd/y", "dd/MM/y", "d/M/y", "dd.MM.y", "d.M.y"],
  ...["", "EEEE, ", "EEEE ", "EEE, "].flatMap((weekday) =>
    ["MMMM d, y", "MMMM dd, y", "MMM d, y", "MMM dd, y"]
      .concat("d MMMM y", "dd MMMM y", "d MMM y", "dd MMM y")
      .map((rest) => weekday + rest)
  ),
].map((layout) => (day) => {
  const [y, MM, dd] = day.split("-");
  const [MMMM, EEEE] = [MONTHS[+MM - 1], DAYS[new Date(day).getUTCDay()]];
  const [MMM, EEE] = [MMMM, EEEE].map((name) => name.slice(0, 3));
  const parts = { y, MM, dd, M: +MM, d: +dd, MMMM, MMM, EEEE, EEE };
  return layout.replace(/y|M+|d+|E+/g, (part) => Reflect.get(parts, part));
});

const LETTER = "A-Za-z0-9\u00c0-\u024f";
/** The `n` of `\n`, the `F` of `%2F` and the `m` of a colour begin no word. */
const NEW_WORD = (more: string) =>
  `(?<=^|[^${LETTER}${more}]|\\\\[nrt]|%[0-9A-F]{2}|\\[[\\d;]{0,16}m)`;

/** Linux's limit. Longer text is no folder, and none above it is looked for. */
const MAX_PATH = 4096;

/** What comes before the port of a server on this machine. */
export const LOOPBACK =
  "(?:localhost|127\\.0\\.0\\.1|0\\.0\\.0\\.0|\\[::1?\\])(?::|%3A)";

/** Whether a text is an absolute path, on any system. */
export function isFolder(text: string): boolean {
  return /^(?:\/|[a-z]:[\\/]|\\\\)/i.test(text);
}

/** A folder without the separator at its end, unless it is a root. */
export function trimFolder(path: string): string {
  return path.replace(/(?<=[^\\/:])[\\/]+$/, "");
}

/** Whether a text is a day of the calendar, such as `2026-01-31`. */
export function isDay(text: string): boolean {
  return new Date(text).toJSON()?.slice(0, 10) === text;
}

/** The kind of a variable's value. */
export function kindOf(name: string, value: string): ValueKind {
  if (name === "DATE" && isDay(value)) return "date";
  if (name === "PORT") return "port";
  return isFolder(value) && value.length <= MAX_PATH ? "folder" : "text";
}

/** Whether a value would hardly be in a prompt by chance, as `/tmp` or a date may. */
export function isDistinct(kind: ValueKind, value: string): boolean {
  if (kind === "folder") return /[^\\/:][\\/]/.test(value);
  return kind === "port" || (kind === "text" && value.length >= 12);
}

/** Every text that a value may appear as. The root folder has none. */
export function spellingsOf(kind: ValueKind, value: string): Spelling[] {
  if (/^(?:[a-z]:)?[\\/]+$/i.test(value)) return [];
  const distinct = isDistinct(kind, value);
  const forms = kind === "date" ? DATES : ESCAPED.concat(
    kind === "folder" ? [...distinct ? DERIVED : [], ...PARTIAL] : [],
  );
  const spellings = new Map<string, Spelling>();
  for (const form of forms) {
    const text = form(value);
    if (text === "" || spellings.get(text)?.forms.push(form)) continue;
    const partial = PARTIAL.includes(form);
    const [before, after] = edgesOf(kind, distinct && !partial, form);
    // The text itself may be too long for a regular expression.
    const whole = `[^]{${text.length}}`;
    // In a sentence, `staging` is a word, whatever the folder is called.
    const inPath = partial && /^\p{L}+$/u.test(text)
      ? `(?:(?<=[\\\\/]${whole})|(?=[\\\\/]))`
      : "";
    const alone = new RegExp(`(?<=${before})${whole}${after}${inPath}`, "y");
    spellings.set(text, { text, alone, forms: [form], partial });
  }
  return [...spellings.values()];
}

/** Finds a spelling wherever it is not part of something longer. */
export function findSpelling(
  within: string,
  { text, alone }: Spelling,
): Span[] {
  const spans: Span[] = [];
  for (let at = 0; (at = within.indexOf(text, at)) >= 0;) {
    alone.lastIndex = at;
    if (alone.test(within)) spans.push({ start: at, end: at += text.length });
    else at++;
  }
  return spans;
}

function edgesOf(
  kind: ValueKind,
  distinct: boolean,
  form: Form,
): [before: string, after: string] {
  if (kind === "port") return [LOOPBACK, "(?!\\d)"];
  if (kind === "date") return ["(?<!\\d)", "(?!\\d)"];
  if (kind === "text" || form === dashed) {
    return [NEW_WORD(""), `(?![${LETTER}])`];
  }
  // Neither `/var/tmp` nor `/tmp.old` is `/tmp`, but `-I/opt/sdk` has `/opt/sdk`.
  return [
    distinct ? "(?<!/[\\w.-]{1,64})" : NEW_WORD("_.~-"),
    `(?![${LETTER}_]|[.-][${LETTER}_])`,
  ];
}
