// Where the variables stand in a recorded text, and what may take their place.
import type { Slot } from "./align.ts";
import {
  DAYS,
  findSpelling,
  type Form,
  inUrl,
  isDistinct,
  kindOf,
  MONTHS,
  type Spelling,
  spellingsOf,
  trimFolder,
  type ValueKind,
} from "./forms.ts";
import type { Leaf } from "./leaves.ts";
import type { PatternMatcher } from "./variable.ts";

/** A value that a cassette notes. */
export interface Noted {
  name: string;
  value: string;
  kind: ValueKind;
  /** Whether it would hardly be in a prompt by chance. */
  distinct: boolean;
  spellings: Spelling[];
  /** For one that follows from another: that one, and today's values from its. */
  relative?: { origin: Noted; follow(today: string): string[] };
}

/** What stands in a slot today. */
export interface Filling {
  text: string;
  /** For a noted value: today's, and the form in which it is written. */
  value?: string;
  form?: Form;
}

/** The place of a noted value. */
export interface ValueSlot extends Slot<Filling> {
  noted: Noted;
  spelling: Spelling;
  /** The value with the step of a path beside it, which tells `/tmp/a` from `/tmp/b`. */
  context: string;
  /** Today's value as it would be written here. */
  write(value: string, form?: Form): string;
}

/** The place of a noted value, a pattern's match or a masked secret. */
export type VariableSlot =
  | ValueSlot & { matcher?: undefined }
  | Slot<Filling> & { noted?: undefined; matcher?: PatternMatcher };

const CALENDAR = new RegExp(
  `^(?:${
    [...MONTHS, ...DAYS].map((name) => `${name}|${name.slice(0, 3)}`).join("|")
  }` +
    "|AM|PM|UTC|GMT|[A-Z]{1,2}[SD]T),?$",
);

/** Prepares a value for being looked for. */
export function toNoted(name: string, text: string): Noted {
  const kind = kindOf(name, text);
  const value = kind === "folder" ? trimFolder(text) : text;
  const distinct = isDistinct(kind, value);
  return { name, value, kind, distinct, spellings: spellingsOf(kind, value) };
}

/** Slots by their start, the longest first, and otherwise as they were given. */
export function inOrder<S extends { start: number; end: number }>(
  slots: S[],
): S[] {
  return slots.sort((a, b) => a.start - b.start || b.end - a.end);
}

/** @param today The values that may stand for it. */
export function valueSlots(
  text: string,
  noted: Noted,
  today: (noted: Noted) => readonly string[],
): ValueSlot[] {
  return noted.spellings.flatMap((spelling) =>
    findSpelling(text, spelling).map(({ start, end }) => {
      const before = text.slice(Math.max(0, start - 64), start);
      const after = text.slice(end, end + 64);
      const [step] = /^(?:[\\/]+[\w.-]*\w)?/.exec(after)!;
      const isUrl = before.endsWith("file://");
      const write = (value: string, form = isUrl ? inUrl : spelling.forms[0]) =>
        value === "/" && after.startsWith(form(value)) ? "" : form(value);
      return {
        start,
        end,
        noted,
        spelling,
        write,
        context: spelling.partial
          ? /(?:[\w.-]+[\\/])?$/.exec(before)![0] + spelling.text
          : spelling.text + (noted.kind === "folder" ? step : ""),
        choices: (live: string, at: number) =>
          today(noted).flatMap((value) =>
            spelling.forms
              .map((form) => ({ text: write(value, form), value, form }))
              .find(({ text }) => live.startsWith(text, at)) ?? []
          ),
      };
    })
  );
}

/** The places in a leaf at which a pattern lets the text differ. */
export function patternSlots(
  { text, keys }: Leaf,
  matcher: PatternMatcher,
): VariableSlot[] {
  const { path, pattern } = matcher;
  if (path && !keys?.reduce((at, key) => at.enter(key), path).matched) {
    return [];
  }
  let last: { live: string; ends: Map<number, number> } | undefined;
  return [...variableParts(text, pattern)].map(([start, end]) => ({
    start,
    end,
    matcher,
    choices(live, at) {
      if (last?.live !== live) {
        last = { live, ends: variableParts(live, pattern) };
      }
      const found = live.slice(at, last.ends.get(at) ?? at);
      const fits = found && hasSameWords(text.slice(start, end), found);
      return fits ? [{ text: found }] : [];
    },
  }));
}

/** The places of masked secrets, for each of which any one word may stand. */
export function maskSlots({ text, keys }: Leaf, mask: string): VariableSlot[] {
  const word = keys ? /[^\s"\\&]{1,8192}/y : /[^\s/?&]{1,8192}/y;
  const slots: VariableSlot[] = [];
  for (let at = 0; (at = text.indexOf(mask, at)) >= 0;) {
    const next = text[at + mask.length];
    const choices = (live: string, from: number) => {
      word.lastIndex = from;
      const [found = ""] = word.exec(live) ?? [];
      return Array.from(found, (_, i) => ({ text: found.slice(0, i + 1) }))
        .filter(({ text }) => live[from + text.length] === next);
    };
    slots.push({ start: at, end: at += mask.length, choices });
  }
  return slots;
}

/** The end of each group that a pattern matches, by its start. */
function variableParts(text: string, pattern: RegExp): Map<number, number> {
  const parts = new Map<number, number>();
  for (const { indices } of text.matchAll(pattern)) {
    for (const part of indices!.length > 1 ? indices!.slice(1) : indices!) {
      if (part && part[1] > part[0] && !parts.has(part[0])) parts.set(...part);
    }
  }
  return parts;
}

/** However wide a pattern is, it hides no change to a sentence. */
function hasSameWords(recorded: string, live: string): boolean {
  const [before, after] = [recorded, live].map((text) =>
    text.split(/\s+/).filter((word) =>
      /\p{L}/u.test(word) && !/[\d/\\]/.test(word) && !CALENDAR.test(word)
    ).join(" ")
  );
  // Chinese and Japanese have no spaces.
  const isProse = /[\s\u3000-\u9fff]/.test(recorded + live);
  return before === after || !isProse;
}
