import {
  childPath,
  isObject,
  type Json,
  type JsonObject,
  lookUp,
} from "./json.ts";

/** A JSON type. A `number` may be whole; an `integer` must be. */
export type JsonType =
  | "string"
  | "number"
  | "integer"
  | "boolean"
  | "array"
  | "object"
  | "null";

/**
 * What a provider accepts at one place in a request, as data.
 *
 * A keyword applies only to values of its own type, so "a string or a list of
 * blocks" is `{ type: ["string", "array"], items: block }`.
 */
export interface Shape extends ShapeWith<Shape> {}

/** The keywords of a shape whose inner shapes are each a `Child`. */
export interface ShapeWith<Child> {
  /** The SDK and version that it was generated from. */
  source?: string;
  type?: JsonType | readonly JsonType[];
  /** The strings allowed. */
  enum?: readonly string[];
  pattern?: RegExp;
  /** Inclusive bounds on a number. */
  min?: number;
  max?: number;
  /** A number outside them that stands for no value. */
  unset?: number;
  /** Inclusive bounds on the {@linkcode lengthOf} a string, array or object. */
  minLength?: number;
  maxLength?: number;
  /** Further bounds for one of several types, where they differ. */
  forType?: Partial<Record<JsonType, Pick<Shape, "minLength" | "maxLength">>>;
  items?: Child;
  fields?: Readonly<Record<string, Child>>;
  required?: readonly string[];
  /** Whether a field that `fields` does not list is refused. */
  closed?: boolean;
  /** The shape of every field that `fields` does not list. */
  values?: Child;
  /** Refuses `null` in an optional field, where it otherwise means absent. */
  notNull?: boolean;
  /** Further shapes chosen by a field. Unless `open`, others are refused. */
  variants?: {
    by: string;
    cases: Readonly<Record<string, Child>>;
    /** The shape where that field is left out. */
    absent?: Child;
    open?: boolean;
  };
}

/** The ways in which a value can miss its shape. */
export type ProblemKind =
  | "missing"
  | "unknown"
  | "type"
  | "enum"
  | "pattern"
  | "range"
  | "length";

/** One place where a value misses its shape. */
export interface ShapeProblem {
  kind: ProblemKind;
  /** As in `messages[0].role`. */
  path: string;
  /** The same path in pieces, for providers that spell it another way. */
  keys: (string | number)[];
  value: Json | undefined;
  /** The shape that was missed; for `unknown`, that of the enclosing object. */
  shape: Shape;
}

/** The first problem of each kind, in one pass over the value. */
export function findShapeProblems(
  value: Json | undefined,
  shape: Shape,
): Partial<Record<ProblemKind, ShapeProblem>> {
  const walk = new Walk();
  walk.visit(value ?? null, shape);
  return walk.problems;
}

/** The JSON type of a value, `integer` where it is a whole number. */
export function jsonTypeOf(value: Json | undefined): JsonType {
  if (value === null || value === undefined) return "null";
  if (Array.isArray(value)) return "array";
  return Number.isInteger(value) ? "integer" : typeof value as JsonType;
}

function hasType(value: Json, wanted: Shape["type"]): boolean {
  if (wanted === undefined) return true;
  if (typeof wanted !== "string") return wanted.some((t) => hasType(value, t));
  const type = jsonTypeOf(value);
  return type === wanted || (type === "integer" && wanted === "number");
}

function outside(n: number, min = -Infinity, max = Infinity): boolean {
  return n < min || n > max;
}

/** How many characters a string has, items an array, or fields an object. */
export function lengthOf(value: Json | undefined): number {
  if (Array.isArray(value)) return value.length;
  if (typeof value !== "string") return Object.keys(value!).length;
  let length = 0;
  for (const _ of value) length++;
  return length;
}

function missesLength(value: Json, { minLength, maxLength }: Shape): boolean {
  if (minLength === undefined && maxLength === undefined) return false;
  if (typeof value === "string") {
    // Only a string that may be too long is worth counting by characters.
    const { length } = value;
    const counted = length > (maxLength ?? length) ? lengthOf(value) : length;
    return outside(counted, minLength, maxLength);
  }
  return typeof value === "object" && value !== null &&
    outside(lengthOf(value), minLength, maxLength);
}

class Walk {
  readonly problems: Partial<Record<ProblemKind, ShapeProblem>> = {};
  readonly #keys: (string | number)[] = [];

  visit(value: Json, shape: Shape): void {
    if (!hasType(value, shape.type)) return this.#report("type", value, shape);
    if (
      typeof value === "number" && value !== shape.unset &&
      outside(value, shape.min, shape.max)
    ) {
      this.#report("range", value, shape);
    }
    const bounds = shape.forType?.[jsonTypeOf(value)] ?? shape;
    if (missesLength(value, bounds)) this.#report("length", value, bounds);
    if (typeof value === "string") {
      if (shape.enum?.includes(value) === false) {
        this.#report("enum", value, shape);
      }
      if (shape.pattern?.test(value) === false) {
        this.#report("pattern", value, shape);
      }
    } else if (Array.isArray(value)) {
      const { items } = shape;
      if (items) value.forEach((item, i) => this.#enter(i, item, items));
    } else if (isObject(value)) this.#visitObject(value, shape);
  }

  #visitObject(object: JsonObject, shape: Shape): void {
    const { fields = {}, required, variants } = shape;
    for (const key of required ?? []) {
      if (object[key] !== undefined) continue;
      this.#report("missing", undefined, fields[key] ?? {}, key);
    }
    for (const key in object) {
      const value = object[key];
      const field = lookUp(fields, key) ?? shape.values;
      if (value === undefined) continue;
      if (field === undefined) {
        if (shape.closed) this.#report("unknown", value, shape, key);
      } else if (value !== null || field.notNull || required?.includes(key)) {
        this.#enter(key, value, field);
      }
    }
    if (variants === undefined) return;
    const tag = object[variants.by];
    const variant = tag == null ? variants.absent : lookUp(variants.cases, tag);
    if (variant !== undefined) this.visit(object, variant);
    else if (tag !== undefined && !variants.open) {
      const tags: Shape = { type: "string", enum: Object.keys(variants.cases) };
      this.#enter(variants.by, tag, tags);
    }
  }

  #enter(key: string | number, value: Json, shape: Shape): void {
    this.#keys.push(key);
    this.visit(value, shape);
    this.#keys.pop();
  }

  #report(
    kind: ProblemKind,
    value: Json | undefined,
    shape: Shape,
    key?: string,
  ): void {
    if (this.problems[kind] !== undefined) return;
    const keys = key === undefined ? [...this.#keys] : [...this.#keys, key];
    const path = keys.reduce<string>(childPath, "");
    this.problems[kind] = { kind, path, keys, value, shape };
  }
}

/** The shape of an object with further fields, and then only these required. */
export function extend(
  shape: Shape,
  fields: Shape["fields"],
  required: Shape["required"] = shape.required,
): Shape {
  return { ...shape, fields: { ...shape.fields, ...fields }, required };
}

/** The shape of a string that is one of some words. */
export function enumOf(...values: string[]): Shape {
  return { type: "string", enum: values };
}

/** The shape of an object that may have other fields too. */
export function openObject(
  fields: Shape["fields"],
  ...required: string[]
): Shape {
  return { type: "object", fields, required };
}
