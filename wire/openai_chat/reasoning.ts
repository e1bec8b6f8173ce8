import type { ReasoningPart } from "../conversation.ts";
import type { JsonObject } from "../json.ts";
import type { Memory } from "../memory.ts";

/** One way of putting reasoning into a message. */
export interface ReasoningCarrier {
  /** The message fields for all of a reply's reasoning. */
  whole(parts: ReasoningPart[], memory: Memory): JsonObject;
  /** The deltas for one part of it. */
  deltas(
    part: ReasoningPart,
    pieces: string[],
    memory: Memory,
    index: number,
  ): JsonObject[];
}

const join = (parts: ReasoningPart[]): string =>
  parts.map(({ text }) => text).join("");

/** Plain text in a field of its own, with no signature. */
export function inField(field: string): ReasoningCarrier {
  return {
    whole: (parts) => ({ [field]: join(parts) }),
    deltas: (_, pieces) => pieces.map((piece) => ({ [field]: piece })),
  };
}

const FORMAT = "anthropic-claude-v1";

function detail(
  { text, signature }: ReasoningPart,
  memory: Memory,
  index: number,
): JsonObject {
  signature = memory.sign(text, signature);
  return text === ""
    ? { type: "reasoning.encrypted", data: signature, format: FORMAT, index }
    : { type: "reasoning.text", text, signature, format: FORMAT, index };
}

/** OpenRouter's signed `reasoning_details`, which `reasoning` may repeat. */
export function inDetails(
  { repeated }: { repeated: boolean },
): ReasoningCarrier {
  const plain = (text: string): string | undefined =>
    repeated && text !== "" ? text : undefined;
  return {
    whole: (parts, memory) => ({
      ...(plain(join(parts)) && { reasoning: join(parts) }),
      reasoning_details: parts.map((part, i) => detail(part, memory, i)),
    }),
    deltas: (part, pieces, memory, index) => [
      ...pieces.map((text) => ({
        reasoning: plain(text),
        reasoning_details: [
          { type: "reasoning.text", text, format: FORMAT, index },
        ],
      })),
      {
        reasoning_details: [{
          ...detail(part, memory, index),
          text: undefined,
        }],
      },
    ],
  };
}

function thinking(text: string): JsonObject {
  return { type: "thinking", thinking: [{ type: "text", text }] };
}

/** Mistral's `thinking` chunks, which turn the content into a list. */
export const IN_CHUNKS: ReasoningCarrier = {
  whole: (parts) => ({ content: parts.map(({ text }) => thinking(text)) }),
  deltas: (_, pieces) => pieces.map((text) => ({ content: [thinking(text)] })),
};

function thought(
  { text, signature }: ReasoningPart,
  memory: Memory,
): JsonObject {
  const thought_signature = memory.sign(text, signature);
  return {
    extra_content: { google: { thought: true, thought_signature } },
    thought_signature,
  };
}

/** Gemini's signature, without the words. */
export const AS_SIGNATURE: ReasoningCarrier = {
  whole: (parts, memory) => thought(parts[0], memory),
  deltas: (part, _, memory) => [thought(part, memory)],
};
