import type { Span } from "../base/spans.ts";

/**
 * Makes what finds each run of at least `least` characters of some kind. It
 * reads backwards from where such a run would end, and so passes over most of
 * a text, which a pattern does not.
 *
 * @param character A class of ASCII characters.
 */
export function longRunFinder(
  character: RegExp,
  least: number,
): (text: string) => Span[] {
  const rest = new RegExp(`${character.source}*`, "y");
  let members: Uint8Array | undefined;
  return (text) => {
    const table = members ??= new Uint8Array(128)
      .map((_, code) => Number(character.test(String.fromCharCode(code))));
    const runs: Span[] = [];
    for (let start = 0; start + least <= text.length;) {
      let at = start + least - 1;
      while (at >= start && table[text.charCodeAt(at)] === 1) at--;
      if (at < start) {
        rest.lastIndex = start + least;
        rest.test(text);
        runs.push({ start, end: at = rest.lastIndex });
      }
      start = at + 1;
    }
    return runs;
  };
}
