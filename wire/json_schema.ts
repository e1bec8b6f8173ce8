import type { OutputUnit, Validator } from "@cfworker/json-schema";
import type { JsonObject } from "./json.ts";

let library: { Validator: typeof Validator };

/**
 * Loads the validator. Every codec brings it along, so that it costs nothing
 * on import and yet a decoded request can be judged synchronously.
 */
export async function loadValidator(): Promise<void> {
  library = await import("@cfworker/json-schema");
}

/** How a value breaks a schema from a decoded request, outermost error first. */
export function findSchemaErrors(
  value: unknown,
  schema: JsonObject,
): OutputUnit[] {
  // The validator marks the schema, and knows no `undefined` or `Date`.
  const copy = (value: unknown) => JSON.parse(JSON.stringify(value));
  return new library.Validator(copy(schema), "2020-12")
    .validate(copy(value)).errors;
}
