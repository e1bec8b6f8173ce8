import {
  asArray,
  asObject,
  asString,
  type Json,
  type JsonObject,
  textOrJson,
} from "../../internal/base/json.ts";
import type { MediaPart, NativeToolPart, Part } from "../conversation.ts";
import { mediaFromUrl } from "../turns.ts";
import { signatureIn } from "./signatures.ts";

/**
 * The parts of a prompt's message or of a reply.
 *
 * @param side A reply has a call's input as JSON text, and a prompt as a value.
 */
export function decodeParts(
  content: Json | undefined,
  path: string,
  side: "prompt" | "reply",
): Part[] {
  if (typeof content === "string") {
    return [{ type: "text", text: content, path }];
  }
  const parts: Part[] = [];
  const natives = new Map<Json | undefined, NativeToolPart>();
  asArray(content).forEach((value, i) => {
    const item = asObject(value);
    const at = { path: `${path}[${i}]` };
    const text = asString(item.text) ?? "";
    const id = asString(item.toolCallId);
    const name = asString(item.toolName) ?? "";
    const signature = signatureIn(
      item.providerOptions ?? item.providerMetadata,
    );
    const signed = signature === undefined ? at : { signature, ...at };
    const last = parts.at(-1);
    if (item.type === "text") parts.push({ type: "text", text, ...at });
    else if (item.type === "reasoning") {
      parts.push({ type: "reasoning", text, ...signed });
    } else if (item.type === "file") parts.push(decodeFile(item, at.path));
    else if (item.type === "source" && last?.type === "text") {
      (last.citations ??= [])
        .push({ url: asString(item.url), title: asString(item.title) });
    } else if (item.type === "tool-call" && item.providerExecuted === true) {
      natives.set(id, { type: "nativeTool", name, input: item.input, ...at });
      parts.push(natives.get(id)!);
    } else if (item.type === "tool-call") {
      const input = side === "reply"
        ? textOrJson(item.input ?? "")
        : JSON.stringify(item.input ?? {});
      parts.push({ type: "toolCall", id, name, arguments: input, ...signed });
    } else if (item.type === "tool-result" && natives.has(id)) {
      natives.get(id)!.output = textOrJson(item.result ?? item.output ?? "");
    } else if (item.type === "tool-result") {
      const output = decodeOutput(asObject(item.output), `${at.path}.output`);
      parts.push({ type: "toolResult", id, name, ...output, ...at });
    } else parts.push({ type: "opaque", value, ...at });
  });
  return parts;
}

function decodeOutput(
  { type, value, reason }: JsonObject,
  path: string,
): { text: string; media?: MediaPart[]; isError?: boolean } {
  if (type !== "content") {
    const failed = /^(?:error|execution)-/.test(asString(type) ?? "");
    return {
      text: textOrJson(value ?? reason ?? ""),
      ...failed && { isError: true },
    };
  }
  const items = asArray(value).map(asObject);
  const media = items.flatMap((item, i) =>
    item.data === undefined ? [] : decodeFile(item, `${path}.value[${i}]`)
  );
  const text = items.map((item) => asString(item.text) ?? "").join("");
  return { text, ...media.length > 0 && { media } };
}

/** Before version 4 of the protocol, `data` was the base64 or the URL itself. */
function decodeFile({ data, mediaType }: JsonObject, path: string): MediaPart {
  const { url, data: inline } = asObject(data);
  const source = asString(url ?? inline ?? data);
  const kind = { mediaType: asString(mediaType) };
  return source?.includes(":")
    ? { ...kind, ...mediaFromUrl(source, path) }
    : { type: "media", ...kind, data: source, path };
}
