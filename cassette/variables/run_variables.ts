import { oncePer } from "../../internal/base/once_per.ts";
import { escapeRegExp } from "../../internal/base/wildcard.ts";
import type { Body } from "../format/body.ts";
import { haveOtherTurns } from "../match/compare.ts";
import type { Fingerprint } from "../match/fingerprint.ts";
import { align, type Alignment } from "./align.ts";
import { Bindings, type Conflict, type Use } from "./bindings.ts";
import type { FindEdits, TextEdit } from "./edit_texts.ts";
import { KNOWN_CLIENTS } from "./known_clients.ts";
import { type Leaf, leavesOf } from "./leaves.ts";
import { relativesOf } from "./relatives.ts";
import {
  type Filling,
  inOrder,
  maskSlots,
  type Noted,
  patternSlots,
  toNoted,
  valueSlots,
  type VariableSlot,
} from "./slots.ts";
import { Today } from "./today.ts";
import {
  type CassetteVariables,
  matchersOf,
  type PatternMatcher,
  valuesOf,
} from "./variable.ts";

/** What the variables of one replay are made of. */
export interface RunVariablesOptions {
  /** The cassette's absolute path. */
  path: string;
  /** What the test gives: today's values, and patterns. */
  given: CassetteVariables;
  /** What the file has: the recorded values, and patterns. */
  stored: CassetteVariables;
  now(): number;
  /** What stands for a secret in the file. */
  mask: string;
}

/** Matches today's values with the recorded ones, and puts them into responses. */
export class RunVariables {
  readonly options: RunVariablesOptions;
  /** Whether its user has a command line or a .ci file, and no options to paste into. */
  isServed = false;
  today: Today;
  #bindings = new Bindings();
  #noted?: Noted[];
  #matchers?: PatternMatcher[];
  /** The requests that matched exactly. Most replays never need to read them. */
  readonly #unread = new Set<Fingerprint>();
  /** Today's values, as they were when the request in hand came. */
  readonly #values = new Map<string, string[]>();
  readonly #slots = new WeakMap<
    Leaf,
    { echoed: number; slots: VariableSlot[] }
  >();

  constructor(options: RunVariablesOptions) {
    this.options = options;
    this.today = new Today(options.given, options.now);
  }

  /** The same replay as it stands, but with another file's variables. */
  with(stored: CassetteVariables): RunVariables {
    const other = new RunVariables({ ...this.options, stored });
    other.today = this.today;
    other.#bindings = this.#read();
    return other;
  }

  /** Whether a recorded request that is the same as a live one may play. */
  admits(print: Fingerprint): boolean {
    return !this.#bindings.differs || !this.conflict(print, print);
  }

  /** Notes that a request has played. @param live Today's, if it differed. */
  played(recorded: Fingerprint, live?: Fingerprint): void {
    if (live === undefined) this.#unread.add(recorded);
    else this.#read().add(this.#usesIn(recorded, live)!);
  }

  /** Notes a response that has played. */
  answered(body: Body): void {
    this.#bindings.answered(body);
  }

  /** Gets ready to compare a live request with recorded ones. */
  meet(live: Fingerprint): void {
    this.#values.clear();
    if (this.options.stored.PORT) this.today.findPorts(live.key);
  }

  /** Whether two requests differ only in variables, and consistently. */
  fits(recorded: Fingerprint, live: Fingerprint): boolean {
    const uses = this.#usesIn(recorded, live);
    return uses !== undefined && !this.#read().conflict(uses);
  }

  /** Plays a recorded request, if it `fits`. */
  take(recorded: Fingerprint, live: Fingerprint): boolean {
    this.meet(live);
    const fits = this.fits(recorded, live);
    if (fits) this.played(recorded, live);
    return fits;
  }

  /** What is inconsistent in two requests that differ only in variables. */
  conflict(recorded: Fingerprint, live: Fingerprint): Conflict | undefined {
    const uses = this.#usesIn(recorded, live);
    return uses && this.#read().conflict(uses);
  }

  /** How far a live text differs from a recorded one only in variables. */
  align(leaf: Leaf, live: string): Alignment<VariableSlot, Filling> {
    return align(leaf.text, live, this.#slotsIn(leaf));
  }

  /** What gives a response today's values, unless none can differ. */
  editor(): FindEdits | undefined {
    const { differs } = this.#bindings;
    if (!differs && !this.#hasMoved()) return undefined;
    const bindings = this.#read();
    const noted = this.#notedValues();
    // Only their starts, as a regular expression cannot be of any length.
    const texts = noted.flatMap(({ spellings }) => spellings)
      .map(({ text }) => escapeRegExp(text.slice(0, 64)));
    const mentions = new RegExp(texts.join("|"));
    return (text) => {
      const found: (Omit<TextEdit, "value"> & Partial<TextEdit>)[] = bindings
        .findEchoes(text);
      for (const each of mentions.test(text) ? noted : []) {
        const [today] = this.#standIns(each);
        for (const slot of valueSlots(text, each, () => [])) {
          const value = bindings.replacementFor(slot, today);
          const isOwn = !slot.spelling.partial && !each.relative;
          if (value === undefined && !isOwn) continue;
          found.push({ start: slot.start, end: slot.end, value });
        }
      }
      return outermost(inOrder(found))
        .filter((edit): edit is TextEdit => edit.value !== undefined);
    };
  }

  /** Whether a folder or a given value is not what it was. A date alone changes no response. */
  #hasMoved(): boolean {
    this.#values.clear();
    return Object.entries(this.options.stored).some(([name, variable]) =>
      name !== "DATE" && name !== "PORT" &&
      valuesOf(variable).some((value) =>
        this.#standIns({ name, value }).length > 0
      )
    );
  }

  /** What may stand for a noted value: nothing, if it still holds. */
  readonly #standIns = (
    { name, value, relative }: Pick<Noted, "name" | "value" | "relative">,
  ): string[] => {
    if (relative) {
      const values = this.#standIns(relative.origin).flatMap(relative.follow);
      return values.includes(value) ? [] : values;
    }
    if (!this.#values.has(name)) this.#values.set(name, this.today.of(name));
    const values = this.#values.get(name)!;
    return name !== "DATE" && values.includes(value) ? [] : values;
  };

  #notedValues(): Noted[] {
    const { given, stored } = this.options;
    if (this.#noted) return this.#noted;
    const noted = this.today.names.flatMap((name) =>
      given[name] === false
        ? []
        : valuesOf(stored[name]).map((value) => toNoted(name, value))
    );
    return this.#noted = noted.concat(
      relativesOf(noted, this.today.of("HOME")),
    );
  }

  /** A response that was given today's id may be quoted anywhere. */
  #slotsIn(leaf: Leaf): VariableSlot[] {
    const { echoed } = this.#bindings;
    const known = this.#slots.get(leaf);
    if (known?.echoed === echoed) return known.slots;
    const echoes = this.#bindings.findEchoes(leaf.text)
      .map(({ start, end, value: text }) => ({
        start,
        end,
        choices: (live: string, at: number) =>
          live.startsWith(text, at) ? [{ text }] : [],
      }));
    const slots = inOrder([...this.#definedIn(leaf), ...echoes]);
    this.#slots.set(leaf, { echoed, slots });
    return slots;
  }

  readonly #definedIn = oncePer((leaf: Leaf): VariableSlot[] => {
    const { given, stored, mask } = this.options;
    const defined = Object.entries(given).filter(([, v]) => v !== undefined);
    this.#matchers ??= matchersOf(
      { ...KNOWN_CLIENTS, ...stored, ...Object.fromEntries(defined) },
    );
    return [
      ...this.#notedValues()
        .flatMap((noted) => valueSlots(leaf.text, noted, this.#standIns)),
      ...this.#matchers.flatMap((matcher) => patternSlots(leaf, matcher)),
      ...maskSlots(leaf, mask),
    ];
  });

  /** Every variable in a recorded request, if a live one differs in nothing else. */
  #usesIn(recorded: Fingerprint, live: Fingerprint): Use[] | undefined {
    if (haveOtherTurns(recorded, live)) return undefined;
    const [before, after] = [leavesOf(recorded), leavesOf(live)];
    if (before.shape !== after.shape) return undefined;
    const filled = new Map<VariableSlot, Filling>();
    // A short text that differs rules a request out at the least cost.
    const changed = before.leaves
      .map((leaf, i) => ({ leaf, text: after.leaves[i].text }))
      .filter(({ leaf, text }) => leaf.text !== text)
      .sort((a, b) => a.text.length - b.text.length);
    for (const { leaf, text } of changed) {
      const alignment = this.align(leaf, text);
      if (!alignment.fits) return undefined;
      for (const [slot, filling] of alignment.filled) filled.set(slot, filling);
    }
    return before.leaves.flatMap((leaf) =>
      this.#decisive(this.#slotsIn(leaf), filled)
        .map((slot) => ({ slot, text: leaf.text, filling: filled.get(slot) }))
    );
  }

  /** The slots that were filled, and of the rest the outermost that touch none of those. */
  #decisive(
    slots: VariableSlot[],
    filled: ReadonlyMap<VariableSlot, Filling>,
  ): VariableSlot[] {
    const changed = slots.filter((slot) => filled.has(slot));
    let next = 0;
    const kept = slots.filter(({ start, end, noted, matcher }) => {
      // What binds nothing must not hide a variable inside it.
      const binds = noted?.relative
        ? this.#standIns(noted).length > 0
        : noted ?? matcher;
      if (!binds) return false;
      while (changed[next]?.end <= start) next++;
      return !(changed[next]?.start < end);
    });
    // Of two variables with one value, one that still has it explains the text.
    const holds = ({ noted }: VariableSlot) =>
      Number(noted !== undefined && this.#standIns(noted).length === 0);
    kept.sort((a, b) => holds(b) - holds(a));
    return [...changed, ...outermost(inOrder(kept))];
  }

  #read(): Bindings {
    for (const print of this.#unread) {
      this.#bindings.add(this.#usesIn(print, print)!);
    }
    this.#unread.clear();
    return this.#bindings;
  }
}

/** Of stretches in order, those that begin inside no earlier one. */
function outermost<S extends { start: number; end: number }>(all: S[]): S[] {
  let reached = 0;
  return all.filter(({ start, end }) => start >= reached && (reached = end));
}
