import type { Entry } from "./entry.ts";
import type { Template } from "./template.ts";

/** One word of a command. */
export interface Word {
  /** As it was written, quotes and all. */
  source: string;
  template: Template;
}

const PIECE = /(\s+)|'([^']*)'|\\(.)|([^\s'"\\]+)|"/sy;
const QUOTED_PIECE = /\\(["\\$])|([^"\\]+|\\)|"/y;
/** What a shell would act on, and a program would be surprised to get. */
const OPERATOR = /^(?:[|&;#]|\d?[<>])|;$|\$\(|`/;

/** Reads the rest of a line as words, quoted as in a POSIX shell. */
export function readWords(entry: Entry): Word[] {
  const text = `${entry.rest()} `;
  const words: Word[] = [];
  let template: Template[number][] = [];
  let at = 0;
  let start = 0;
  const take = (pattern: RegExp): RegExpExecArray => {
    pattern.lastIndex = at;
    const found = pattern.exec(text) ?? entry.fail("a quote is not closed");
    at = pattern.lastIndex;
    return found;
  };
  while (at < text.length) {
    const from = at;
    const [, space, single, escaped, bare] = take(PIECE);
    if (space !== undefined) {
      if (from > start) {
        words.push({ source: text.slice(start, from), template });
      }
      [template, start] = [[], at];
    } else if (bare !== undefined) {
      const [operator] = OPERATOR.exec(from === start ? bare : `x${bare}`) ??
        [];
      if (operator !== undefined) {
        entry.fail(
          `there is no shell to read "${operator}": quote it, or use sh -c '…'`,
        );
      }
      for (const part of entry.template(bare)) template.push(part);
    } else if (escaped !== undefined && at === text.length) {
      entry.fail("a line cannot be continued with a backslash");
    } else if (single !== undefined || escaped !== undefined) {
      template.push(single ?? escaped);
    } else {
      for (let found; (found = take(QUOTED_PIECE))[0] !== '"';) {
        const [, literal, plain] = found;
        for (const part of literal ?? entry.template(plain)) {
          template.push(part);
        }
      }
    }
  }
  return words;
}

/** A word as a POSIX shell, or a `.ci` file, would have to be given it. */
export function quoteWord(word: string): string {
  return /^[\w.,:/@%+=-]+$/.test(word)
    ? word
    : `'${word.replaceAll("'", "'\\''")}'`;
}
