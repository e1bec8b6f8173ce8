import { toText } from "../../../internal/base/bytes.ts";
import type { Json, JsonObject } from "../../../internal/base/json.ts";
import type { Codec } from "../../../protocols/codec.ts";
import type { Body } from "../../format/body.ts";
import type {
  Frame,
  GrpcInteraction,
  Interaction,
  StoredResponse,
  WsInteraction,
} from "../../format/document.ts";
import { redactDocument } from "../../redact/redact_document.ts";
import { Redactor } from "../../redact/redactor.ts";
import { formOf } from "../../redact/uploads.ts";
import { loadRecording } from "../load_recording.ts";
import { readModelCall } from "../model_call.ts";
import { objectOf, payloadsOf } from "../payloads.ts";
import { sumUsage } from "../sum_usage.ts";
import { History } from "./history.ts";
import type {
  ShownCassette,
  ShownMessage,
  ShownModelCall,
  ShownTraffic,
} from "./shown.ts";

/** The request headers that say something, and never carry a credential. */
const SHOWN_HEADERS = Object.fromEntries([
  "accept",
  "anthropic-beta",
  "anthropic-version",
  "content-type",
  "openai-beta",
  "user-agent",
].map((name) => [name, true]));

/** What an exchange was read from, redacted. */
export interface ExchangeSource {
  stored: Interaction | GrpcInteraction | WsInteraction;
  codec?: Codec;
  /** The request's body, if a codec read it and it is JSON. */
  sent?: Json;
  /** A WebSocket's frames one by one. They are not redacted. */
  frames?: Frame[];
}

/** A recording as it is shown, and the source of each of its exchanges. */
export interface View {
  shown: ShownCassette;
  sources: ExchangeSource[];
}

/** Reads a recording, takes out its credentials and assembles its conversation. */
export async function viewRecording(path: string): Promise<View> {
  const exchanges: ShownCassette["exchanges"] = [];
  const sources: ExchangeSource[] = [];
  await viewExchanges(path, (exchange, source) => {
    exchanges.push(exchange);
    sources.push(source);
  });
  const usage = sumUsage(
    exchanges.map((one) => one.kind === "model" ? one.reply?.usage : undefined),
  );
  return { shown: { path, exchanges, usage }, sources };
}

/** The same an exchange at a time, so that none need be kept. */
export async function viewExchanges(
  path: string,
  take: (
    exchange: ShownModelCall | ShownTraffic,
    source: ExchangeSource,
  ) => void,
): Promise<void> {
  const recording = await loadRecording(path);
  // Deltas are joined first, as a secret may be spread over several.
  const joined = recording.ws
    .map((socket) => ({ ...socket, frames: joinFrames(socket.frames) }));
  const redactor = new Redactor({}, true);
  const { http, grpc, ws } = await redactDocument(
    { ...recording, ws: joined },
    redactor,
    SHOWN_HEADERS,
  );
  const history = new History();
  let count = 0;
  const begin = ({ recordedAt }: ExchangeSource["stored"]) => ({
    number: ++count,
    recordedAt: recordedAt ? redactor.text(recordedAt) : undefined,
  });

  for (const interaction of http) {
    const { request, response } = interaction;
    const call = await readModelCall(interaction);
    const unanswered = response.failure?.during === "request";
    const source = {
      stored: interaction,
      codec: call?.codec,
      sent: call?.call.body,
    };
    const base = {
      ...begin(interaction),
      method: redactor.text(request.method).toUpperCase(),
      url: request.uri,
      status: unanswered ? undefined : response.status,
      failure: describeFailure(response),
    };
    if (call?.answer === undefined) {
      const messages = messagesOf("send", request.body)
        .concat(messagesOf("recv", response.body));
      take({ kind: "http", ...base, messages }, source);
      continue;
    }
    const { protocol, dialect, request: { turns, ...asked } } = call;
    const { reply, complete, error } = call.answer;
    const replied = complete || reply.parts.length > 0;
    const shown: ShownModelCall = {
      kind: "model",
      ...base,
      protocol,
      dialect,
      ...asked,
      turns: history.fold(turns, base.number),
      reply: replied ? reply : undefined,
      complete,
      error: unanswered ? undefined : error,
    };
    if (replied) history.addReply(reply.parts, base.number);
    take(shown, source);
  }
  for (const call of grpc) {
    take({ ...begin(call), ...showGrpc(call, redactor) }, { stored: call });
  }
  for (const [i, socket] of ws.entries()) {
    const frames = recording.transcript ? undefined : recording.ws[i].frames;
    take({
      ...recording.transcript
        ? { kind: "mcp", method: socket.uri }
        : { kind: "websocket", method: "WS", url: socket.uri },
      ...begin(socket),
      messages: socket.frames.flatMap(({ direction, body }) =>
        messagesOf(direction, body)
      ),
    }, { stored: socket, frames });
  }
}

function describeFailure({ failure, cut }: StoredResponse): string | undefined {
  if (!failure) return cut ? "the stream ends inside an event" : undefined;
  const { during, name, code, message } = failure;
  return [`${name} during the ${during}`, code, message]
    .filter(Boolean).join(": ");
}

function showGrpc(
  { request, response, debug }: GrpcInteraction,
  redactor: Redactor,
): Omit<ShownTraffic, "number"> {
  const { statusCode, statusMessage } = response;
  return {
    kind: "grpc",
    method: redactor.text(request.method),
    status: statusCode,
    failure: statusCode === 0 ? undefined : statusMessage,
    messages: messagesOf("send", request.body).concat(
      messagesOf("recv", response.body),
      messagesOf("recv", debug),
    ),
  };
}

/** A body as messages: one for each event of a stream or field of a form. */
function messagesOf(
  direction: ShownMessage["direction"],
  body: Body,
): ShownMessage[] {
  const texts =
    formOf(body)?.map(({ name, filename, content }) =>
      `${name}${filename ? ` (${filename})` : ""}: ${toText(content)}`
    ) ?? (body.type === "json" ? [body.text] : payloadsOf(body));
  return texts.map((text) => ({ direction, text }));
}

/** A connection's frames, with each run of `delta` events joined into one. */
function joinFrames(frames: readonly Frame[]): Frame[] {
  const runs: { frame: Frame; event: JsonObject }[] = [];
  for (const frame of frames) {
    const event = objectOf("text" in frame.body ? frame.body.text : "");
    const open = runs.at(-1)?.event;
    if (
      typeof event.delta === "string" && typeof open?.delta === "string" &&
      open.type === event.type && open.item_id === event.item_id
    ) open.delta += event.delta;
    else runs.push({ frame, event });
  }
  return runs.map(({ frame, event }) =>
    typeof event.delta === "string"
      ? { ...frame, body: { type: "json", text: JSON.stringify(event) } }
      : frame
  );
}
