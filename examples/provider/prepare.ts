import type { AdapterRequest } from "@rehearse/kit/tck";
import { AdapterError } from "./adapter_error.ts";

const RESERVED = /^(authorization|content-type|content-length|host)$/i;

/** The adapter's own headers and the caller's, once both are known to be safe. */
export function joinHeaders(
  own: Record<string, string>,
  { headers = {} }: AdapterRequest,
): Record<string, string> {
  for (const name of Object.keys(headers)) {
    if (RESERVED.test(name) || name.toLowerCase() in own) {
      throw new AdapterError(`The header ${name} is reserved`);
    }
  }
  const all = { "content-type": "application/json", ...own, ...headers };
  if (/[\r\n]/.test(Object.entries(all).join())) {
    throw new AdapterError("A header holds a line break");
  }
  return all;
}

/** The adapter's own fields and the caller's, as JSON. */
export function joinBody(
  own: object,
  { extraBody = {} }: AdapterRequest,
): string {
  if (Array.isArray(extraBody) || !isJson(extraBody, 32)) {
    throw new AdapterError("extraBody is not a JSON object");
  }
  const shadow = Object.keys(extraBody).find((name) => name in own);
  if (shadow) throw new AdapterError(`The field ${shadow} is reserved`);
  return JSON.stringify({ ...own, ...extraBody });
}

function isJson(value: unknown, depth: number): boolean {
  if (typeof value !== "object") {
    return /string|boolean/.test(typeof value) || Number.isFinite(value);
  }
  return depth > 0 &&
    Object.values(value ?? {}).every((item) => isJson(item, depth - 1));
}
