import type { OfferedTool, Settings } from "../../../protocols/conversation.ts";
import {
  formatConversation,
  formatError,
  formatLine,
  formatReply,
  formatText,
} from "../../../protocols/format_conversation.ts";
import { oneLine } from "../../../internal/base/printable.ts";
import type {
  RepeatedTurns,
  ShownCassette,
  ShownModelCall,
  ShownTraffic,
} from "./shown.ts";
import {
  describeGap,
  describeRepeat,
  describeTotals,
  describeUsage,
  listSettings,
} from "./words.ts";

type Exchange = ShownModelCall | ShownTraffic;

/** What differs between the text for reading and the text for comparing. */
export interface TextStyle {
  maxLength: number;
  heading(exchange: Exchange): string;
  tools(tools: OfferedTool[]): string[];
  settings(settings: Settings): string[];
  repeat(run: RepeatedTurns): string;
}

/** The most characters of one part that are shown unless more are asked for. */
export const DEFAULT_MAX_LENGTH = 2000;

/** A recording for the terminal. */
export function formatShown(
  shown: ShownCassette,
  maxLength: number = DEFAULT_MAX_LENGTH,
): string {
  const format = exchangeFormatter({
    maxLength,
    heading: (exchange) => {
      const { number, method, url, status } = exchange;
      const model = exchange.kind === "model" &&
        `(${exchange.model}${exchange.stream ? ", streamed" : ""})`;
      const outcome = status !== undefined && `-> ${status}`;
      return [`#${number}`, method, url, model, outcome]
        .filter(Boolean).join(" ");
    },
    tools: (tools) => [tools.map(({ name }) => name).join(", ")],
    settings: (settings) => [listSettings(settings).join(" ")],
    repeat: (run) => `${describeRepeat(run)}, from #${run.from}`,
  });
  const blocks = shown.exchanges.map(format);
  return [oneLine(`${shown.path}: ${describeTotals(shown)}`), ...blocks]
    .join("\n\n");
}

/** Makes a block of lines of each exchange in turn. Tools and settings show when they change. */
export function exchangeFormatter(
  style: TextStyle,
): (exchange: Exchange) => string {
  const line = (label: string, text: string) =>
    formatLine(label, formatText(text, style));
  const last = { tools: "", settings: "" };
  const changed = (label: keyof typeof last, items: string[]) => {
    const text = items.join("\n");
    if (text === last[label]) return undefined;
    last[label] = text;
    return line(label, text || "(none)");
  };
  const callLines = (call: ShownModelCall) => {
    const { turns, reply, error } = call;
    const gap = describeGap(call);
    return [
      changed("tools", style.tools(call.tools)),
      changed("settings", style.settings(call.settings)),
      ...turns.map((turn) =>
        turn.role === "repeated"
          ? line("history", `(${style.repeat(turn)})`)
          : formatConversation([turn], style)
      ),
      reply && formatReply(reply, style),
      error && formatError(error, style),
      gap && line("failure", gap),
      reply?.usage && line("usage", describeUsage(reply.usage)),
    ];
  };
  return (exchange) =>
    [
      oneLine(style.heading(exchange)),
      ...exchange.kind === "model"
        ? callLines(exchange)
        : exchange.messages.map(({ direction, text }) =>
          line(direction === "send" ? "sent" : "received", text)
        ),
      exchange.failure && line("failure", exchange.failure),
    ].filter(Boolean).join("\n");
}
