import { Buffer } from "node:buffer";
import { longRunFinder } from "./long_runs.ts";

/** Shorter than any key once it is encoded. */
const SHORTEST = 27;
const RUN = new RegExp(`[\\w+/-]{${SHORTEST}}[\\w+/-]*`, "g");
const findEscapedRuns = longRunFinder(/[\w+/\\-]/, SHORTEST);
/** An escape that stands for a character which needs none. */
const NEEDLESS_ESCAPE = /(?:%|\\u00)([2-7][0-9a-f])/gi;

/**
 * What the base64, hex and escapes in a text stand for, with a character for
 * each byte; and the same again, for what was encoded twice.
 */
export function decodedForms(text: string): string[] {
  const once = decode(text);
  return [once, decode(once)];
}

function decode(text: string): string {
  if (text === "") return "";
  const forms: string[] = [];
  const plain = text.replace(
    NEEDLESS_ESCAPE,
    (_, hex) => String.fromCharCode(parseInt(hex, 16)),
  );
  if (plain !== text) forms.push(plain);
  // The `n` of a `\n` is no part of what follows it.
  const spaced = findEscapedRuns(text)
    .map(({ start, end }) => text.slice(start, end)).join(" ")
    .replace(/\\[nrt]/g, " ").replaceAll("\\/", "/");
  for (const run of new Set(spaced.match(RUN))) {
    // A run need not start where its encoding does.
    for (const shift of /[^0-9a-f]/i.test(run) ? [] : [0, 1]) {
      forms.push(Buffer.from(run.slice(shift), "hex").toString("latin1"));
    }
    for (let shift = 0; shift < 4; shift++) {
      forms.push(Buffer.from(run.slice(shift), "base64").toString("latin1"));
    }
  }
  return forms.join("\n");
}
