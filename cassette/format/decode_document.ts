import type { Data } from "../../internal/base/exact_json.ts";
import { checkVersion } from "../../internal/base/format_version.ts";
import { NO_BODY } from "./body.ts";
import {
  decodeBody,
  decodeHeaders,
  decodeJson,
  decodeMessage,
} from "./decode_message.ts";
import { decodeMethod, decodeUrl } from "./decode_target.ts";
import type {
  Document,
  Failure,
  Frame,
  GrpcInteraction,
  Interaction,
  StoredRequest,
  StoredResponse,
  WsInteraction,
} from "./document.ts";
import { Unfolder } from "./repeats.ts";
import { variablesOf } from "./stored_variables.ts";
import { Field } from "../../internal/base/field.ts";

/**
 * Reads a Cassetter or vcrpy document. Nothing in a file says which it is, and
 * one file may mix their forms, so each value is read by its own shape.
 *
 * @param decoded Its HTTP interactions, where they have been read already.
 * @throws {ShapeError} At the first value that has the wrong shape.
 */
export function decodeDocument(data: Data, decoded?: Interaction[]): Document {
  const root = new Field(data);
  checkVersion(root);
  const http = root.get("interactions");
  const grpc = root.get("grpc_interactions");
  const ws = root.get("ws_interactions");
  const extra = root.rest();
  if (extra && [http, grpc, ws].every(({ value }) => value === undefined)) {
    http.expected("a list");
  }
  variablesOf({ extra });
  const unfolder = new Unfolder();
  return {
    http: decoded ??
      http.items().map((item) => decodeInteraction(item, unfolder)),
    grpc: grpc.items().map(decodeGrpc),
    ws: ws.items().map(decodeWs),
    extra,
  };
}

/** Whether a document that has been read has vcrpy's form of a status. */
export function isVcrpy(data: Data): boolean {
  return new Field(data).get("interactions").items().some(hasVcrpyStatus);
}

/** The same for one interaction. */
export function hasVcrpyStatus(interaction: Field): boolean {
  const { value } = interaction.get("response").get("status");
  return value instanceof Map || value === undefined;
}

/** @param unfolder Has seen every interaction before this one. */
export function decodeInteraction(
  field: Field,
  unfolder: Unfolder,
): Interaction {
  const sent = field.get("request");
  const repeats = sent.get("repeats");
  const request = decodeRequest(sent);
  request.body = unfolder.next(request.body, repeats);
  return {
    request,
    response: decodeResponse(field.get("response")),
    recordedAt: decodeRecordedAt(field),
    extra: field.rest(),
  };
}

/** A request of Cassetter's or vcrpy's. */
export function decodeRequest(field: Field): StoredRequest {
  return {
    method: decodeMethod(field.get("method")),
    uri: decodeUrl(field.get("uri")),
    ...decodeMessage(field),
  };
}

/** A response of Cassetter's or vcrpy's. */
export function decodeResponse(field: Field): StoredResponse {
  // Until its version 6, vcrpy had other names for what httpx received.
  const httpx = field.get("status").value === undefined &&
    field.get("status_code").present;
  const status = field.get(httpx ? "status_code" : "status");
  const numbers = (name: string, read: (item: Field) => number) =>
    field.get(name).optional((list) => list.items().map(read));
  return {
    status: (status.value instanceof Map ? status.get("code") : status)
      .integer(100, 599),
    failure: field.get("failure").optional(decodeFailure),
    cut: field.get("cut").value === true || undefined,
    chunks: numbers("chunks", (size) => size.integer(1)),
    delaysMs: numbers("delays_ms", (delay) => delay.number(0)),
    ...decodeMessage(field, "headers", httpx ? "content" : "body"),
  };
}

function decodeFailure(field: Field): Failure {
  const text = (name: string) => field.get(name).optional((f) => f.string());
  return {
    during: field.get("during").oneOf(["request", "body"]),
    name: text("name") ?? "TypeError",
    code: text("code"),
    message: text("message"),
  };
}

function decodeRecordedAt(field: Field): string {
  return field.get("recorded_at").optional((f) => f.string()) ?? "";
}

function decodeGrpc(field: Field): GrpcInteraction {
  const request = field.get("request");
  const response = field.get("response");
  const message = response.get("status_message");
  return {
    request: {
      method: request.get("method").string(),
      ...decodeMessage(request, "metadata"),
    },
    response: {
      statusCode: response.get("status_code").integer(0),
      statusMessage: message.value === undefined ? "OK" : message.string(),
      ...decodeMessage(response, "metadata"),
    },
    debug: field.get("json_debug").optional(decodeJson) ?? NO_BODY,
    recordedAt: decodeRecordedAt(field),
    extra: field.rest(),
  };
}

function decodeWs(field: Field): WsInteraction {
  return {
    uri: field.get("uri").string(),
    headers: decodeHeaders(field.get("headers")),
    frames: field.get("frames").items().map(decodeFrame),
    opened: field.get("opened").value !== false,
    protocol: field.get("protocol").optional((f) => f.string()),
    close: field.get("close").optional((close) => ({
      code: close.get("code").integer(1000, 4999),
      reason: close.get("reason").optional((f) => f.string()) ?? "",
    })),
    recordedAt: decodeRecordedAt(field),
    extra: field.rest(),
  };
}

function decodeFrame(field: Field): Frame {
  return {
    direction: field.get("direction").oneOf(["send", "recv"]),
    frameType: field.get("frame_type").oneOf(["text", "binary"]),
    body: decodeBody(field.get("body")),
    offsetMs: field.get("offset_ms").optional((f) => f.number(0)) ?? 0,
    extra: field.rest(),
  };
}
