// GitHub's API, MCP resources and data URLs carry a whole file in base64. A mask
// in the middle would leave no base64, so the file is masked and encoded again.
import { Buffer } from "node:buffer";
import { toExactText } from "../base/bytes.ts";
import { matchSpans, replaceSpans } from "../base/spans.ts";
import type { Found } from "./found.ts";
import { searchOnce } from "./recent_searches.ts";

/** A string of JSON that is all base64, with any escapes. */
const STRING = /(?:"|;base64,)([A-Za-z\d+/]{24}[A-Za-z\d+/\\]*={0,2})/g;
const LINE_BREAK = /(?:\\+[rn]){1,2}/g;

/** Finds each text in base64 that holds a secret, and gives its masked form. */
export function findInBase64(
  text: string,
  find: (decoded: string) => Found[],
): Found[] {
  return matchSpans(text, STRING).flatMap(({ start, end }) => {
    // Most of it is images, which their first bytes give away.
    const head = Buffer.from(text.slice(start, start + 24), "base64");
    if (head.some((byte) => byte < 9 || byte > 0xf4)) return [];
    while (text[end - 1] === "\\") end--;
    if (!/^(?:\\+[rn]){0,2}\\*"/.test(text.slice(end, end + 64))) return [];
    const encoded = text.slice(start, end);
    const lines = encoded.split(LINE_BREAK);
    const [decoded] = searchOnce(
      "file",
      encoded,
      () => [toExactText(Buffer.from(lines.join(""), "base64"))],
    );
    const found = decoded ? find(decoded) : [];
    // Where it is nothing but a secret, the usual mask says more.
    if (replaceSpans(decoded ?? "", found, "") === "" || !found.length) {
      return [];
    }
    const [lineBreak = ""] = encoded.match(LINE_BREAK) ?? [];
    const width = new RegExp(`.{1,${lines[0].length}}`, "g");
    const replace = (word: string) =>
      Buffer.from(replaceSpans(decoded!, found, word)).toString("base64")
        .match(width)!.join(lineBreak);
    return { start, end, replace, kind: "encoded credential" };
  });
}
