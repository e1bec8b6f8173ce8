/** How many letters and digits of a form are looked up. */
const WIDTH = 8;
/** What may stand for one character: `%2F`, `%252F`, `\u002f` or `&#47;`. */
const ESCAPE = /(?:%(?:25)?|\\u00)([0-9a-f]{2})|&#x?[0-9a-f]{1,6};/gi;

/**
 * Picks out, in one pass over a text, the few items of many that it may hold.
 * Only letters and digits are compared, so escaping hides nothing.
 */
export class Sieve<T> {
  readonly #byMiddle = new Map<string, T[]>();

  /**
   * Adds an item by the forms that a text may have it in.
   *
   * @returns `false`, having added nothing, if a form is too short to tell by.
   */
  add(item: T, forms: readonly string[]): boolean {
    const squashed = forms.map(squash);
    // An escape before or after a form can take up to four of its characters.
    if (squashed.some(({ length }) => length < WIDTH + 8)) return false;
    for (const form of squashed) {
      // Tokens of one kind share their starts and ends.
      const start = (form.length - WIDTH) >> 1;
      const middle = form.slice(start, start + WIDTH);
      if (!this.#byMiddle.has(middle)) this.#byMiddle.set(middle, []);
      this.#byMiddle.get(middle)!.push(item);
    }
    return true;
  }

  candidatesIn(text: string): Set<T> {
    const squashed = squash(text);
    const middles = new Set<string>();
    for (let at = 0; at + WIDTH <= squashed.length; at++) {
      const middle = squashed.slice(at, at + WIDTH);
      if (this.#byMiddle.has(middle)) middles.add(middle);
    }
    return new Set([...middles].flatMap((key) => this.#byMiddle.get(key)!));
  }
}

function squash(text: string): string {
  return text
    .replace(ESCAPE, (_, hex = "0") => String.fromCharCode(parseInt(hex, 16)))
    .replace(/[^A-Za-z0-9]+/g, "").toLowerCase();
}
