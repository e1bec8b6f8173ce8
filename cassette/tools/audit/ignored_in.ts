import { isContainer } from "../../../internal/base/exact_json.ts";
import type { Field } from "../../../internal/base/field.ts";
import type { Keys } from "../../../internal/base/yaml/locate.ts";

/** The places in an interaction whose values a reader passes over. */
export function ignoredIn(interaction: Field): Keys[] {
  return ["request", "response"].flatMap((side) =>
    Array.from(inMessage(interaction.get(side)), (keys) => [side, ...keys])
  );
}

function* inMessage(message: Field): Iterable<Keys> {
  const headers = message.get("headers").optional((field) => field.map());
  for (const [name, value] of headers ?? []) {
    if ([value].flat().some(isContainer)) yield ["headers", name];
  }
  const body = message.get("body");
  if (!body.present || body.value === "") return;
  const shadowed = ["parsed_body", "body_type"]
    .some((name) => message.get(name).present);
  if (shadowed) yield ["body"];
  else if (
    body.value instanceof Map && body.value.size === 2 &&
    body.get("type").value === "none" && body.get("content").present
  ) yield ["body", "content"];
}
