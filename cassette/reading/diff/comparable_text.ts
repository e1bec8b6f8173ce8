import { decodeBytes } from "../../../wire/bytes.ts";
import type { MediaPart, Part } from "../../../wire/conversation.ts";
import type { Json } from "../../../wire/json.ts";
import { describeBytes } from "../payloads.ts";
import { formatExchanges, type TextStyle } from "../show/format_text.ts";
import type { ShownModelCall, ShownTraffic } from "../show/shown.ts";
import { viewRecording } from "../show/view_recording.ts";
import { describeRepeat, listSettings } from "../show/words.ts";
import { sortedJson } from "../sorted_json.ts";
import { steadyJson, steadyText } from "./volatile.ts";

type Exchange = ShownModelCall | ShownTraffic;

/** Nothing is cut short or numbered, so one change makes one difference. */
const STYLE: TextStyle = {
  maxLength: Infinity,
  heading: (exchange) => {
    const { method, url, status } = exchange;
    const words = exchange.kind === "model"
      ? [exchange.model, `(${exchange.protocol}, ${exchange.dialect})`]
      : [method, url && steadyText(url)];
    return ["#", ...words, status !== undefined && `-> ${status}`]
      .filter(Boolean).join(" ");
  },
  tools: (tools) =>
    tools.map(({ name, path: _, ...rest }) =>
      `${name} ${sortedJson(JSON.stringify(rest))}`
    ),
  settings: (settings) =>
    listSettings(JSON.parse(sortedJson(JSON.stringify(settings)))),
  repeat: describeRepeat,
};

/** A recording as text that stays the same while its conversation does. */
export async function comparableText(path: string): Promise<string> {
  const { shown } = await viewRecording(path);
  return formatExchanges(shown.exchanges.map(steadyExchange), STYLE)
    .join("\n\n");
}

function steadyExchange(exchange: Exchange): Exchange {
  const failure = exchange.failure && steadyText(exchange.failure);
  if (exchange.kind !== "model") {
    const messages = exchange.messages
      .map(({ direction, text }) => ({ direction, text: steadyJson(text) }));
    return { ...exchange, failure, messages };
  }
  const { turns, reply, error } = exchange;
  return {
    ...exchange,
    failure,
    turns: turns.map((turn) =>
      "parts" in turn ? { ...turn, parts: steadyParts(turn.parts) } : turn
    ),
    reply: reply && { parts: steadyParts(reply.parts), finish: reply.finish },
    error: error && { ...error, message: steadyText(error.message ?? "") },
  };
}

/** Where one text part ends and the next begins is a matter of chunking. */
function steadyParts(parts: readonly Part[]): Part[] {
  const joined: Part[] = [];
  for (const part of parts.map(steadyPart)) {
    const open = joined.at(-1);
    if (part.type === "text" && open?.type === "text" && !open.citations?.[0]) {
      joined[joined.length - 1] = { ...part, text: open.text + part.text };
    } else if (part.type !== "text" || part.text !== "") joined.push(part);
  }
  return joined;
}

function steadyPart(part: Part): Part {
  const steady = (value: Json = null) =>
    JSON.parse(steadyJson(JSON.stringify(value)));
  switch (part.type) {
    case "toolCall":
      return { ...part, arguments: sortedJson(part.arguments) };
    case "toolResult":
      return {
        ...part,
        id: undefined,
        text: sortedJson(part.text),
        media: part.media?.map(steadyMedia),
      };
    case "media":
      return steadyMedia(part);
    case "nativeTool":
      return { ...part, input: steady(part.input) };
    case "opaque":
      return { ...part, value: steady(part.value) };
    default:
      return part;
  }
}

function steadyMedia(part: MediaPart): MediaPart {
  const url = part.data === undefined
    ? steadyText(part.url ?? "(an uploaded file)")
    : describeBytes(decodeBytes(part.data, "base64"));
  return { ...part, url };
}
