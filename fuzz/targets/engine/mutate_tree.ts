import {
  type Data,
  isContainer,
  Numeral,
  toData,
} from "../../../internal/base/exact_json.ts";
import { MAX_DEPTH } from "../../../internal/base/json.ts";
import type { Shape } from "../../../internal/base/shape.ts";
import type { Dice } from "./dice.ts";
import { fieldsOf, fromShape } from "./from_shape.ts";
import { mutateText, TOKENS } from "./mutate_text.ts";

/** Each field of a corpus, at any depth, to be grafted elsewhere. */
export type Grafts = readonly (readonly [key: string, value: Data])[];

const ODD_VALUES: readonly Data[] = [
  ...[null, null, true, false, 0, -1, 1.5, 2 ** 31, 2 ** 53, "", " ", "0"],
  ...["constructor", "__proto__", [], [null], [[]], [""], {}, [{}], {
    a: null,
  }],
  // `String()` and templates throw on an object like this one.
  ...[{ toString: 1 }, [{ toString: null }], { length: 2 ** 32 }],
  ...["1.0", "-0", "1e999", "-1e999", "1e-999", "12345678901234567890"]
    .map((text) => new Numeral(text)),
].map(toData);

/** The fields of some documents. */
export function graftsOf(data: Data): Grafts {
  if (Array.isArray(data)) return data.flatMap(graftsOf);
  return data instanceof Map ? [...data, ...graftsOf([...data.values()])] : [];
}

/**
 * A copy of a document with one edit somewhere in it. With a shape, an edit may
 * bring in any field or variant that the shape knows.
 */
export function mutateTree(
  data: Data,
  dice: Dice,
  grafts: Grafts,
  shape: Shape = {},
): Data {
  const children = isContainer(data) ? [...data.entries()] : [];
  if (children.length === 0 || dice.oneIn(5)) {
    return editNode(data, dice, grafts, shape);
  }
  // A second throw favours containers, where most of a document is.
  const first = dice.pick(children);
  const [key, child] = isContainer(first[1]) ? first : dice.pick(children);
  if (Array.isArray(data)) {
    return data.with(+key, mutateTree(child, dice, grafts, shape.items));
  }
  const fields = new Map(data as Map<string, Data>);
  const inner = fieldsOf(shape, fields)[key] ?? shape.values;
  return fields.set(`${key}`, mutateTree(child, dice, grafts, inner));
}

function editNode(data: Data, dice: Dice, grafts: Grafts, shape: Shape): Data {
  if (!dice.oneIn(isContainer(data) ? 4 : 2)) {
    if (data instanceof Map) return editFields(data, dice, grafts, shape);
    if (Array.isArray(data)) return editItems(data, dice, shape);
    if (typeof data === "string") return mutateText(data, dice);
  }
  if (shape.type && dice.oneIn(2)) return fromShape(shape, dice);
  if (grafts.length > 0 && dice.oneIn(4)) return dice.pick(grafts)[1];
  if (!dice.oneIn(12)) return dice.pick(ODD_VALUES);
  // Now and then, to about the deepest that is read.
  const levels = dice.oneIn(8) ? MAX_DEPTH - 8 + dice.below(32) : 1;
  for (let i = 0; i < levels; i++) data = [data];
  return data;
}

function editFields(
  data: Map<string, Data>,
  dice: Dice,
  grafts: Grafts,
  shape: Shape,
): Data {
  const fields = new Map(data);
  const known = Object.entries(fieldsOf(shape, data));
  if (known.length > 0 && !dice.oneIn(3)) {
    const [key, field] = dice.pick(known);
    return fields.set(key, fromShape(field, dice));
  }
  if (grafts.length > 0 && dice.oneIn(3)) {
    return fields.set(...dice.pick(grafts));
  }
  const [key = "", value = null] = dice.pick([...data]) ?? [];
  fields.delete(key);
  if (dice.oneIn(2)) return fields;
  return fields.set(
    dice.oneIn(2) ? dice.pick(TOKENS) : mutateText(key, dice),
    value,
  );
}

function editItems(data: Data[], dice: Dice, { items }: Shape): Data {
  const at = dice.below(data.length);
  if (dice.oneIn(3)) return data.toSpliced(at, 1);
  if (dice.oneIn(5)) return data.toReversed();
  const added = items && dice.oneIn(2)
    ? fromShape(items, dice)
    : dice.pick(data.length > 0 && !dice.oneIn(4) ? data : ODD_VALUES);
  return data.toSpliced(at + dice.below(2), 0, added);
}
