import { type Data, stringifyExact } from "../../internal/base/exact_json.ts";
import { parseRecorded } from "../format/parse_recorded.ts";
import { readOwnCassette } from "../format/read_own_cassette.ts";
import { requireCassetteText } from "../format/cassette_text.ts";
import { decodeForeign } from "../format/foreign/readers.ts";
import { decodeDocument } from "../format/decode_document.ts";
import type {
  Document,
  Frame,
  StoredRequest,
  StoredResponse,
  WsInteraction,
} from "../format/document.ts";
import {
  decodeTranscript,
  isTranscript,
  type McpInteraction,
  messagesIn,
} from "../../mcp/internal.ts";
import { Redactor } from "../redact/redactor.ts";
import { restoreInteractions } from "../format/restore_interactions.ts";
import { frameEvents } from "../../protocols/framing/mod.ts";
import { unwrapCall } from "../../protocols/protocols.ts";

/** A cassette or an MCP transcript, with every body readable. */
export interface Recording extends Document {
  /**
   * Marks a transcript. Each of its calls is a connection in `ws`, with the
   * method as its `uri`, since both are only messages in two directions.
   */
  transcript?: boolean;
}

/** Reads any recording. Its credentials are still in it. */
export async function loadRecording(path: string): Promise<Recording> {
  const recording = await parseRecording(path);
  const http = await restoreInteractions(recording.http, path);
  for (const each of http) {
    each.response = unwrapStream(each.request, each.response);
  }
  return { ...recording, http };
}

async function parseRecording(path: string): Promise<Recording> {
  const { text } = requireCassetteText(path);
  const own = readOwnCassette(text, path);
  if (own !== undefined && !isTranscript(own.sample)) return own.document;
  const parsed = parseRecorded(
    text,
    path,
    (data) => decodeForeign(data, path)?.document ?? decodeRecording(data),
  );
  return await parsed.catch((error: Error) => {
    // A parser's reason may quote a part of the file.
    const at = error.message.indexOf(": ");
    error.message = error.message.slice(0, at) +
      new Redactor().text(error.message.slice(at));
    throw error;
  });
}

/** A binary stream that wraps another protocol's events, as those events in SSE. */
function unwrapStream(
  request: StoredRequest,
  response: StoredResponse,
): StoredResponse {
  const { body } = response;
  const events = body.type === "binary" &&
    unwrapCall(new URL(request.uri))?.innerEvents(body.bytes);
  if (!events) return response;
  return {
    ...response,
    headers: { ...response.headers, "content-type": ["text/event-stream"] },
    body: { type: "text", text: frameEvents("sse", events).join("") },
    chunks: undefined,
  };
}

function decodeRecording(data: Data): Recording {
  if (!isTranscript(data)) return decodeDocument(data);
  const ws = decodeTranscript(data).interactions.map(toConnection);
  return { http: [], grpc: [], ws, transcript: true };
}

function toConnection(interaction: McpInteraction): WsInteraction {
  const frames = [...messagesIn(interaction)].map(([message, sent]): Frame => ({
    direction: sent ? "send" : "recv",
    frameType: "text",
    body: { type: "json", text: stringifyExact(message) },
    offsetMs: 0,
  }));
  return { uri: interaction.method, headers: {}, frames, recordedAt: "" };
}
