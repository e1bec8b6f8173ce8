import { decodeBytes } from "../../../internal/base/bytes.ts";
import {
  sortedJson,
  sortJsonText,
} from "../../../internal/base/sorted_json.ts";
import type { MediaPart, Part } from "../../../protocols/conversation.ts";
import { asObject, type Json } from "../../../internal/base/json.ts";
import { joinTexts } from "../join_texts.ts";
import { describeBytes } from "../payloads.ts";
import { exchangeFormatter, type TextStyle } from "../show/format_text.ts";
import type { ShownModelCall, ShownTraffic } from "../show/shown.ts";
import { type ExchangeSource, viewExchanges } from "../show/view_recording.ts";
import { describeRepeat, listSettings } from "../show/words.ts";
import { otherFields } from "./other_fields.ts";
import { stableJson, stableText } from "./volatile.ts";

type Exchange = ShownModelCall | ShownTraffic;

/** Nothing is cut short or numbered, so one change makes one difference. */
const STYLE: TextStyle = {
  maxLength: Infinity,
  heading: (exchange) => {
    const { method, url, status } = exchange;
    const words = exchange.kind === "model"
      ? [exchange.model, `(${exchange.protocol}, ${exchange.dialect})`]
      : [method, url && stableText(url)];
    return ["#", ...words, status !== undefined && `-> ${status}`]
      .filter(Boolean).join(" ");
  },
  tools: (tools) =>
    tools.map(({ name, path: _, ...rest }) => `${name} ${sortedJson(rest)}`),
  settings: (settings) => listSettings(JSON.parse(sortedJson(settings))),
  repeat: describeRepeat,
};

/** A recording as text that stays the same while its conversation does. */
export async function comparableText(path: string): Promise<string> {
  const format = exchangeFormatter(STYLE);
  const blocks: string[] = [];
  await viewExchanges(path, (exchange, source) => {
    blocks.push(format(stableExchange(exchange, source)));
  });
  return blocks.join("\n\n");
}

function stableExchange(
  exchange: Exchange,
  { sent }: ExchangeSource,
): Exchange {
  const failure = exchange.failure && stableText(exchange.failure);
  if (exchange.kind !== "model") {
    const messages = exchange.messages
      .map(({ direction, text }) => ({ direction, text: stableJson(text) }));
    return { ...exchange, failure, messages };
  }
  const { turns, reply, error } = exchange;
  return {
    ...exchange,
    failure,
    settings: { ...exchange.settings, ...otherFields(asObject(sent)) },
    turns: turns.map((turn) =>
      "parts" in turn ? { ...turn, parts: stableParts(turn.parts) } : turn
    ),
    reply: reply && { parts: stableParts(reply.parts), finish: reply.finish },
    error: error && { ...error, message: stableText(error.message ?? "") },
  };
}

function stableParts(parts: readonly Part[]): Part[] {
  return joinTexts(parts).map(stablePart);
}

/** White space at the end of a text is not printed, yet a replay misses on it. */
function withVisibleEnd(text: string): string {
  const kept = text.trimEnd();
  if (kept === text) return text;
  return `${kept} (then ${JSON.stringify(text.slice(kept.length))})`;
}

function stablePart(part: Part): Part {
  const steady = (value: Json = null) =>
    JSON.parse(stableJson(JSON.stringify(value)));
  switch (part.type) {
    case "text":
      return { ...part, text: withVisibleEnd(part.text) };
    case "toolCall":
      return { ...part, arguments: sortJsonText(part.arguments) };
    case "toolResult":
      return {
        ...part,
        id: undefined,
        text: withVisibleEnd(sortJsonText(part.text)),
        media: part.media?.map(stableMedia),
      };
    case "media":
      return stableMedia(part);
    case "nativeTool":
      return { ...part, input: steady(part.input) };
    case "opaque":
      return { ...part, value: steady(part.value) };
    default:
      return part;
  }
}

function stableMedia(part: MediaPart): MediaPart {
  const url = part.data === undefined
    ? stableText(part.url ?? "(an uploaded file)")
    : describeBytes(decodeBytes(part.data, "base64"));
  return { ...part, url };
}
