import { parseDataFile } from "../../runtime/data_file.ts";
import { cannotRead, readText } from "../../runtime/read_text.ts";
import type { Data } from "../../wire/exact_json.ts";
import {
  decodeFile,
  isToml,
  requireCassette,
} from "../format/cassette_file.ts";
import { checkVersion, decodeDocument } from "../format/decode_document.ts";
import { decodeBody } from "../format/decode_message.ts";
import { decompressMessage } from "../format/decompress_message.ts";
import type { Document, Frame, WsInteraction } from "../format/document.ts";
import { Field } from "../format/field.ts";
import { restoreResponse } from "../replay/restore_response.ts";
import { unwrapInvokeStream } from "./bedrock_invoke.ts";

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
  for (const [i, interaction] of recording.http.entries()) {
    try {
      interaction.request = await decompressMessage(interaction.request);
      interaction.response = unwrapInvokeStream(
        interaction.request,
        await restoreResponse(interaction.response),
      );
    } catch (cause) {
      const reason = `interaction ${i + 1}: ${(cause as Error).message}`;
      throw new Error(cannotRead("cassette", path, reason), { cause });
    }
  }
  return recording;
}

function parseRecording(path: string): Recording | Promise<Recording> {
  const file = isToml(path) ? undefined : readText(path, "cassette");
  if (file === undefined) return requireCassette(path);
  const { value, lineOf } = parseDataFile(file.text, path, "cassette");
  return decodeFile(value, decodeRecording, { path, noun: "cassette", lineOf });
}

function decodeRecording(data: Data): Recording {
  const root = new Field(data);
  const calls = root.get("interactions").items();
  const request = calls.at(0)?.get("request");
  if (!request?.get("message").present || request.get("uri").present) {
    return decodeDocument(data);
  }
  checkVersion(root);
  return { http: [], grpc: [], ws: calls.map(decodeCall), transcript: true };
}

function decodeCall(call: Field): WsInteraction {
  const request = call.get("request");
  const answers = [...call.get("events").items(), call.get("response")];
  return {
    uri: request.get("method").string(),
    headers: {},
    frames: [
      toFrame("send", request.get("message")),
      ...answers.map((answer) => toFrame("recv", answer)),
    ],
    recordedAt: "",
  };
}

function toFrame(direction: Frame["direction"], body: Field): Frame {
  return { direction, frameType: "text", body: decodeBody(body), offsetMs: 0 };
}
