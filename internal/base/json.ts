/** Any value that JSON can hold. */
export type Json = null | boolean | number | string | Json[] | JsonObject;

/** A JSON object. An `undefined` field is one that is left out when written. */
export interface JsonObject {
  /** Any field. */
  [key: string]: Json | undefined;
}

/** Whether a value is an object that is neither `null` nor an array. */
export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

// Decoders read whatever a client or a recording holds, so they reach into it
// through these accessors, which turn a wrong type into an absent value.

/** The value if it is an object, otherwise an empty one. */
export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** The value if it is an array, otherwise an empty one. */
export function asArray(value: unknown): Json[] {
  return Array.isArray(value) ? value : [];
}

/** The value if it is a string. */
export function asString(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** The value if it is a number. */
export function asNumber(value: unknown): number | undefined {
  return typeof value === "number" ? value : undefined;
}

/** The value if it is a boolean. */
export function asBoolean(value: unknown): boolean | undefined {
  return typeof value === "boolean" ? value : undefined;
}

/** Parses JSON text, giving `undefined` where it is not JSON. */
export function tryParseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A string as it is, and any other value as its JSON, if it has any. */
export function textOrJson(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value) ?? "";
}

/** Reads a table by a key from outside, for which `constructor` is no entry. */
export function lookUp<T>(
  table: Readonly<Record<string, T>>,
  key: unknown,
): T | undefined {
  return typeof key === "string" && Object.hasOwn(table, key)
    ? table[key]
    : undefined;
}

/** Extends a JSON path such as `messages[0].content` by a key or an index. */
export function childPath(path: string, key: string | number): string {
  if (typeof key === "number") return `${path}[${key}]`;
  if (!/^[\w$-]+$/.test(key)) return `${path}[${JSON.stringify(key)}]`;
  return path === "" ? key : `${path}.${key}`;
}

/** The deepest nesting of JSON that anything here walks. */
export const MAX_DEPTH = 256;

/** Whether a value nests more than `levels` deep, so that walking it is unsafe. */
export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  for (const item of Array.isArray(value) ? value : Object.values(value)) {
    if (nestsDeeperThan(item, levels - 1)) return true;
  }
  return false;
}

/** Parses JSON, unless it is malformed or nests deeper than `MAX_DEPTH`. */
export function tryParseShallow(text: string): Json | undefined {
  const value = tryParseJson(text);
  return nestsDeeperThan(value, MAX_DEPTH) ? undefined : value;
}

/** The value at a path of plain keys and indexes, such as `messages[2].content`. */
export function valueAt(
  root: Json | undefined,
  path: string,
): Json | undefined {
  let value = root;
  for (const key of path.match(/\w+/g) ?? []) {
    value = (value as Record<string, Json> | undefined)?.[key];
  }
  return value;
}
