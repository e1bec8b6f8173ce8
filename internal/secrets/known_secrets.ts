import { Buffer } from "node:buffer";
import { ALL_ESCAPES, findInLayers, unescape } from "./escapes.ts";
import type { Found } from "./found.ts";
import { DISTINCTIVE, UNIQUE } from "./values.ts";
import { MIN_WORD, WordIndex } from "./word_index.ts";

/**
 * Where a value counts as the secret: even inside a longer word; only as a
 * whole word; or only as a whole word that is not the name of a field.
 */
export type Reach = "anywhere" | "word" | "value";

interface Spelling {
  kind: string;
  reach: Reach;
}

/**
 * The start of a secret that would complete a stray `%` or `\` before it. That
 * hides only one which has characters to escape, as others are found as they are.
 */
const HEAD = /^(?:u?[\da-fA-F]{1,4}|[nrt])(?=.*[^\w.~-])/s;

/** Secrets whose values are known, to be found wherever they are echoed. */
export class KnownSecrets {
  readonly #added = new Set<string>();
  readonly #index = new WordIndex<Spelling>();
  /** Too short for the index. Only a user names such a secret. */
  readonly #tiny = new Map<string, Spelling>();
  /** What follows each {@linkcode HEAD}. */
  readonly #tails = new WordIndex<{ kind: string; head: string }>();

  get size(): number {
    return this.#added.size;
  }

  /** Whether another has just the same values. */
  equals(other: KnownSecrets): boolean {
    return this.size === other.size &&
      [...this.#added].every((secret) => other.#added.has(secret));
  }

  /** Adds a value, however short or ordinary. */
  add(
    secret: string,
    kind = "listed secret",
    reach: Reach = secret.length < DISTINCTIVE ? "word" : "anywhere",
  ): void {
    if (secret === "" || this.#added.has(secret)) return;
    this.#added.add(secret);
    const plain = { kind, reach };
    for (const form of plainForms(secret)) this.#set(form, plain);
    const [head] = HEAD.exec(secret) ?? [];
    if (head && reach === "anywhere" && secret.length >= UNIQUE) {
      this.#tails.set(secret.slice(head.length), { kind, head });
    }
    const bytes = Buffer.from(secret);
    const encoded: Spelling = { kind, reach: "anywhere" };
    for (const form of encodedForms(secret, bytes)) this.#set(form, encoded);
    // Too short to tell inside longer base64, but not on its own.
    if (bytes.length < DISTINCTIVE) {
      this.#set(bytes.toString("base64").replace(/=+$/, ""), {
        kind,
        reach: "word",
      });
    }
  }

  /** Finds each secret: plain, escaped in any mixture of ways, or encoded. */
  find(text: string): Found[] {
    if (this.#added.size === 0) return [];
    return findInLayers(text, ALL_ESCAPES, (layer) => this.#findPlain(layer))
      .concat(this.#findByTails(text));
  }

  #findByTails(text: string): Found[] {
    if (this.#tails.values.size === 0 || !/[%\\]/.test(text)) return [];
    const find = (layer: string) =>
      this.#tails.findIn(layer).map(([start, { length }, tail]) => (
        { start, end: start + length, ...tail }
      ));
    return findInLayers(text, ALL_ESCAPES, find)
      .filter(({ start, head }) => text.endsWith(head, start))
      .map(({ start, end, kind, head }) => (
        { start: start - head.length, end, kind }
      ));
  }

  #set(form: string, spelling: Spelling): void {
    if (form.length < MIN_WORD) this.#tiny.set(form, spelling);
    else if (!this.#index.values.has(form)) this.#index.set(form, spelling);
  }

  #findPlain(text: string): Found[] {
    const hits = this.#index.findIn(text);
    for (const [form, spelling] of this.#tiny) {
      for (let at = -1; (at = text.indexOf(form, at + 1)) >= 0;) {
        hits.push([at, form, spelling]);
      }
    }
    return hits.flatMap(([start, { length }, { kind, reach }]) =>
      reaches(reach, text, start, start + length)
        ? [{ start, end: start + length, kind }]
        : []
    );
  }
}

function reaches(
  reach: Reach,
  text: string,
  start: number,
  end: number,
): boolean {
  // Half of an escape, such as the `n` of `\n`, starts no secret by chance.
  let slashes = 0;
  while (slashes < 64 && text[start - 1 - slashes] === "\\") slashes++;
  const halfEscape = slashes % 2 === 1 && /["\\/nrtbf]/.test(text[start]);
  if (halfEscape && end - start < UNIQUE) return false;
  if (reach === "anywhere") return true;
  if (/[A-Za-z\d]/.test((text[start - 1] ?? "") + (text[end] ?? ""))) {
    return false;
  }
  return reach === "word" ||
    !/^\\*"\s*:/.test(text.slice(end, end + 20)) || text[start - 1] !== '"';
}

/** A secret as it reads under any number of layers of escapes. */
function plainForms(secret: string): Set<string> {
  const forms = new Set([secret, secret.replaceAll(" ", "+")]);
  // What looks like an escape in the secret itself is undone with the rest.
  for (const form of forms) if (forms.size < 16) forms.add(unescape(form));
  return forms.add(Buffer.from(secret).toString("latin1"));
}

/** A secret in hex, UTF-16 and base64, where those are long enough to tell by. */
function encodedForms(secret: string, bytes: Buffer): string[] {
  if (bytes.length < DISTINCTIVE - 1) return [];
  const hex = bytes.toString("hex");
  const forms = [hex, hex.toUpperCase(), secret.split("").join("\0")];
  // Within longer base64 it starts at one of three offsets, and shares its
  // first and last characters with its neighbours.
  for (const shift of [0, 1, 2]) {
    const shifted = Buffer.concat([Buffer.alloc(shift), bytes]);
    const own = shifted.toString("base64")
      .slice(Math.ceil(shift * 4 / 3), Math.floor(shifted.length * 4 / 3));
    forms.push(own, own.replaceAll("+", "-").replaceAll("/", "_"));
  }
  return forms;
}
