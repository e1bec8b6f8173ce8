import {
  type Data,
  isContainer,
  Numeral,
  parseExact,
} from "../../internal/base/exact_json.ts";
import { sortedJson } from "../../internal/base/sorted_json.ts";
import { oncePer } from "../../internal/base/once_per.ts";
import type { Piece, PiecePool, SharedBody } from "../format/shared_body.ts";
import { MadeUpIds } from "./made_up_ids.ts";
import { PathPatterns } from "../../internal/base/path_patterns.ts";

/**
 * JSON text that is the same for structurally equal values: keys are sorted,
 * `2.0` is `2`, ignored paths are left out and made-up ids are numbered.
 */
export function canonicalJson(
  data: Data,
  ignored: PathPatterns,
  ids: MadeUpIds,
  idPaths: PathPatterns,
): string {
  if (isContainer(data)) {
    return sortedJson<Data>(data, (item, key) => {
      const inside = ignored.enter(key);
      if (inside.matched) return undefined;
      return canonicalJson(item, inside, ids, idPaths.enter(key));
    });
  }
  const text = data instanceof Numeral ? data.text : String(data);
  if (idPaths.matched && data !== null) return JSON.stringify(ids.number(text));
  if (typeof data === "string") return JSON.stringify(ids.numberIn(data));
  return data instanceof Numeral || typeof data === "number"
    ? canonicalNumber(text)
    : text;
}

/**
 * Makes what does the same for shared bodies, and for each item only once. That
 * leaves ids out, whose numbers depend on all that came before them.
 */
export function sharedCanonicalJson(
  pool: PiecePool,
): (body: SharedBody, ignored: PathPatterns) => SharedBody {
  const [ids, idPaths] = [new MadeUpIds([]), PathPatterns.parse([], "")];
  const write = (data: Data, ignored: PathPatterns) =>
    ignored.matched ? "null" : canonicalJson(data, ignored, ids, idPaths);
  const under = oncePer((ignored: PathPatterns) =>
    oncePer((item: Piece) => pool.piece(write(item.data!, ignored)))
  );
  return (body, ignored) =>
    pool.split(canonicalJson(parseExact(body.outline)!, ignored, ids, idPaths))!
      .withItems((items, key) => {
        const inside = ignored.enter(key);
        return body.lists.get(key)
          ?.map((item, i) => under(inside.enter(i))(item)) ?? items;
      });
}

/** Fractions compare as doubles, and whole numbers by every digit. */
function canonicalNumber(text: string): string {
  const number = Number(text);
  if (Math.abs(number) <= Number.MAX_SAFE_INTEGER) return String(number);
  const [, sign, whole, fraction = "", exponent = "0"] =
    /^(-?)(\d+)(?:\.(\d+))?(?:e(.+))?$/i.exec(text)!;
  const all = (whole + fraction).replace(/^0+/, "");
  let length = all.length;
  while (all[length - 1] === "0") length--;
  const zeros = Number(exponent) - fraction.length + all.length - length;
  const scale = zeros >= 0 && zeros <= 32 ? "0".repeat(zeros) : `e${zeros}`;
  return sign + all.slice(0, length) + scale;
}
