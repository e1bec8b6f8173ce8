import type { Part, Turn } from "../../conversation.ts";
import { asArray, asObject, type Json, type JsonObject } from "../../json.ts";
import type { Violation } from "../../rule.ts";

/** The first violation that `check` finds among the parts of a conversation. */
export function checkParts(
  turns: readonly Turn[],
  check: (part: Part, turn: Turn) => Violation | false | undefined,
): Violation | undefined {
  for (const turn of turns) {
    for (const part of turn.parts) {
      const violation = check(part, turn);
      if (violation) return violation;
    }
  }
}

/** The message at a path and the block in it, for what neutral parts leave out. */
export function rawAt(
  body: Json | undefined,
  path: string | undefined,
): { message: JsonObject; block: JsonObject } {
  const [i, j] = path!.match(/\d+/g)?.map(Number) ?? [];
  const message = asObject(asArray(asObject(body).messages)[i]);
  return { message, block: asObject(asArray(message.content)[j]) };
}
