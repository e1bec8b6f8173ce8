// AWS passes over fields that it does not know, so no Converse shape is closed.
import type { Call } from "../codec.ts";
import { asObject } from "../json.ts";
import type { Shape } from "../shape.ts";
import { embeddingFamily } from "./embed.ts";

const STRING: Shape = { type: "string" };
const FILLED: Shape = { type: "string", minLength: 1 };
const UNIT: Shape = { type: "number", min: 0, max: 1 };

function object(fields: Shape["fields"], ...required: string[]): Shape {
  return { type: "object", fields, required };
}

function list(items: Shape, bounds?: Shape): Shape {
  return { type: "array", items, ...bounds };
}

function oneOf(...values: string[]): Shape {
  return { type: "string", enum: values };
}

function media(format: Shape): Shape {
  return object({ format, source: SOURCE }, "format", "source");
}

const TOOL_NAME = { ...FILLED, maxLength: 64, pattern: /^[a-zA-Z0-9_-]+$/ };
const CALL_ID = { ...FILLED, maxLength: 64, pattern: /^[a-zA-Z0-9_.:-]+$/ };
const SOURCE = object({
  bytes: FILLED,
  s3Location: object({ uri: FILLED }, "uri"),
});
const CACHE_POINT = object(
  { type: oneOf("default"), ttl: oneOf("5m", "1h") },
  "type",
);
const CONTENT = {
  text: STRING,
  image: media(oneOf("png", "jpeg", "gif", "webp")),
  // A recording shows a format outside the documented set being accepted.
  video: media(STRING),
  document: object(
    {
      format: oneOf(..."pdf csv doc docx xls xlsx html txt md".split(" ")),
      name: { ...FILLED, maxLength: 200 },
      source: SOURCE,
    },
    "name",
    "source",
  ),
  searchResult: object({}, "source", "title", "content"),
};

/** The members of the ContentBlock union. */
export const BLOCKS: Readonly<Record<string, Shape>> = {
  ...CONTENT,
  audio: media(STRING),
  toolUse: object(
    { toolUseId: CALL_ID, name: TOOL_NAME },
    "toolUseId",
    "name",
    "input",
  ),
  toolResult: object(
    {
      toolUseId: CALL_ID,
      content: list(object(CONTENT)),
      status: oneOf("success", "error"),
    },
    "toolUseId",
    "content",
  ),
  guardContent: object({}),
  cachePoint: CACHE_POINT,
  reasoningContent: object({
    reasoningText: object({ text: STRING, signature: STRING }, "text"),
    redactedContent: STRING,
  }),
  citationsContent: object({}),
  toolAddition: object({}, "tool"),
  toolRemoval: object({}, "tool"),
};

const TOOL = object({
  toolSpec: object(
    {
      name: TOOL_NAME,
      description: FILLED,
      inputSchema: object({}, "json"),
      strict: { type: "boolean" },
    },
    "name",
    "inputSchema",
  ),
  systemTool: object({ name: TOOL_NAME }, "name"),
  cachePoint: CACHE_POINT,
});

const CONVERSE = object({
  messages: list(object(
    {
      role: oneOf("user", "assistant", "system"),
      content: list(object(BLOCKS)),
    },
    "role",
    "content",
  )),
  system: list(object({ text: FILLED, cachePoint: CACHE_POINT })),
  inferenceConfig: object({
    maxTokens: { type: "number", min: 1 },
    temperature: UNIT,
    topP: UNIT,
    stopSequences: list(FILLED, { maxLength: 2500 }),
  }),
  toolConfig: object({
    tools: list(TOOL, { minLength: 1 }),
    toolChoice: object({ tool: object({ name: TOOL_NAME }, "name") }),
  }, "tools"),
  outputConfig: object({
    textFormat: object(
      {
        type: oneOf("json_schema"),
        structure: object({ jsonSchema: object({ schema: STRING }, "schema") }),
      },
      "type",
      "structure",
    ),
  }),
  guardrailConfig: object({
    trace: oneOf("enabled", "disabled", "enabled_full"),
  }),
  performanceConfig: object({ latency: oneOf("standard", "optimized") }),
  serviceTier: object(
    { type: oneOf("priority", "default", "flex", "reserved") },
    "type",
  ),
  requestMetadata: { type: "object", values: { ...STRING, maxLength: 256 } },
  additionalModelResponseFieldPaths: list(FILLED),
});

const COUNT_TOKENS = object({
  input: object({
    converse: CONVERSE,
    invokeModel: object({ body: STRING }, "body"),
  }),
}, "input");

const SIZE: Shape = { type: "integer", min: 256, max: 3072 };
const TITAN = {
  inputText: FILLED,
  dimensions: { ...SIZE, max: 1024 },
  embeddingTypes: list(oneOf("float", "binary")),
};
const EMBEDDINGS = {
  titan: object(TITAN, "inputText"),
  cohere: object({
    texts: list(STRING),
    input_type: oneOf(
      "search_document",
      "search_query",
      "classification",
      "clustering",
      "image",
    ),
    embedding_types: list(oneOf("float", "int8", "uint8", "binary", "ubinary")),
    output_dimension: { ...SIZE, max: 1536 },
  }, "input_type"),
  nova: object({
    singleEmbeddingParams: object(
      { embeddingDimension: SIZE },
      "embeddingPurpose",
    ),
  }, "taskType"),
};
const TITAN_IMAGE = object(TITAN);

/** The shape that the body of a call must have. */
export function shapeOf({ operation, body }: Call): Shape {
  if (operation === "generate") return CONVERSE;
  if (operation === "countTokens") return COUNT_TOKENS;
  const fields = asObject(body);
  return fields.inputImage ? TITAN_IMAGE : EMBEDDINGS[embeddingFamily(fields)];
}
