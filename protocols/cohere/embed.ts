import { viewBuffer } from "../../internal/base/bytes.ts";
import type { Call } from "../call.ts";
import {
  asArray,
  asObject,
  type Json,
  type JsonObject,
  textOrJson,
} from "../../internal/base/json.ts";
import { countTokens, embedText } from "../tokens.ts";

/** The sizes that a request may choose. */
export const DIMENSIONS: readonly unknown[] = [256, 512, 1024, 1536];

/** How a unit vector is written for each of `embedding_types`. */
export const ENCODINGS: Record<string, (vector: number[]) => Json> = {
  float: (vector) => vector,
  int8: (vector) => toBytes(vector).map((byte) => byte - 128),
  uint8: toBytes,
  binary: (vector) => toSigns(vector).map((byte) => byte - 128),
  ubinary: toSigns,
  base64: (vector) =>
    viewBuffer(new Uint8Array(Float32Array.from(vector).buffer))
      .toString("base64"),
};

function toBytes(vector: number[]): number[] {
  const scale = 127 / Math.max(...vector.map(Math.abs));
  return vector.map((x) => 128 + Math.round(x * scale));
}

function toSigns(vector: number[]): number[] {
  const bytes = new Array<number>(vector.length / 8).fill(0);
  vector.forEach((x, i) => bytes[i >> 3] |= x > 0 ? 128 >> i % 8 : 0);
  return bytes;
}

/** What a request asks to have embedded, each as text. */
export function embedInputs(body: JsonObject): string[] {
  const mixed = asArray(body.inputs).map((input) =>
    asArray(asObject(input).content).map((part) =>
      textOrJson(asObject(part).text ?? part)
    ).join("\n")
  );
  return [...asArray(body.texts), ...asArray(body.images), ...mixed]
    .map(textOrJson);
}

/** The answer to an embedding request. */
export function embed(call: Call, model: string): JsonObject {
  const body = asObject(call.body);
  const usual = model.includes("light") ? 384 : /v3/.test(model) ? 1024 : 1536;
  const size = DIMENSIONS.includes(body.output_dimension)
    ? Number(body.output_dimension)
    : usual;
  const inputs = embedInputs(body);
  const vectors = inputs.map((text) => embedText(text, size));
  const asked = asArray(body.embedding_types);
  const embeddings: JsonObject = {};
  for (const [type, encode] of Object.entries(ENCODINGS)) {
    if (asked.length === 0 ? type === "float" : asked.includes(type)) {
      embeddings[type] = vectors.map(encode);
    }
  }
  const input_tokens = inputs.reduce((n, text) => n + countTokens(text), 0);
  const { version = "2" } = call.params;
  // Version 1 gives bare vectors, unless types are asked for.
  const isBare = version === "1" && asked.length === 0;
  return {
    id: call.memory.uuid(),
    texts: asArray(body.texts),
    embeddings: isBare ? vectors : embeddings,
    meta: { api_version: { version }, billed_units: { input_tokens } },
    response_type: isBare ? "embeddings_floats" : "embeddings_by_type",
  };
}
