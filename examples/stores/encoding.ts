import { Buffer } from "node:buffer";
import type { ChatMessage, RunKey } from "@rehearse/kit/fakes";
import { named } from "./refusals.ts";

/** One text for each run. Joining the parts with a mark would merge some. */
export function runName({ workflow, runId }: RunKey): string {
  return JSON.stringify([named(workflow), named(runId)]);
}

/** A message as JSON, with its pictures in base64. */
export function encodeMessage(message: ChatMessage): string {
  const images = message.images?.map((
    { mediaType, bytes },
  ) => [mediaType, Buffer.from(bytes).toString("base64")]);
  return JSON.stringify({ ...message, images });
}

/** Undoes {@linkcode encodeMessage}. */
export function decodeMessage(json: string): ChatMessage {
  const message = JSON.parse(json);
  message.images &&= message.images.map(([mediaType, base64]: string[]) => ({
    mediaType,
    bytes: new Uint8Array(Buffer.from(base64, "base64")),
  }));
  return message;
}
