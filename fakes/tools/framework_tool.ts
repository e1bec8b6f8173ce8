// deno-lint-ignore-file no-explicit-any -- It stands for the frameworks' own classes.
import {
  asObject,
  textOrJson,
  tryParseJson,
} from "../../internal/base/json.ts";
import type {
  SchemaResult,
  StandardSchema,
  ToolParameters,
} from "./input_schema.ts";
import { AGENTS_FAILURE, type ToolContext } from "./tool_run.ts";

/**
 * What the AI SDK, LangChain and OpenAI Agents each look for in a tool. These
 * members are for them to use, and follow them as they change.
 */
export interface FrameworkTool<Input, Output> {
  /** The name that the model calls it by. */
  name: string;
  /** What the model is told about it. */
  description: string;
  /** The JSON Schema that the model is shown. */
  parameters: ToolParameters;
  /** For the AI SDK and OpenAI Agents. */
  type: "function";
  /** For the AI SDK and OpenAI Agents. */
  strict: boolean;
  /** For the AI SDK and OpenAI Agents. */
  needsApproval(...args: unknown[]): Promise<boolean>;
  /** For the AI SDK. */
  inputSchema: StandardSchema<Input>;
  /** For the AI SDK. */
  execute(
    input: Input,
    options?: { toolCallId?: string; abortSignal?: AbortSignal },
  ): Promise<Output>;
  /** For OpenAI Agents. */
  isEnabled(): Promise<boolean>;
  /** For LangChain and OpenAI Agents. */
  invoke(...args: unknown[]): Promise<any>;
  /** For LangChain. */
  schema: ToolParameters;
  /** For LangChain. */
  returnDirect: boolean;
  /** For LangChain. */
  lc_id: string[];
  /** For LangChain. */
  lc_namespace: string[];
  /** For LangChain. */
  lc_runnable: boolean;
  /** For LangChain. */
  lc_serializable: boolean;
  /** For LangChain. */
  getName(suffix?: string): string;
  /** For LangChain. */
  call(input: unknown, config?: unknown): Promise<any>;
  /** For LangChain. */
  batch(
    inputs: unknown[],
    config?: unknown,
    options?: { returnExceptions?: boolean },
  ): Promise<any[]>;
  /** For LangChain. */
  stream(input: unknown, config?: unknown): Promise<any>;
  /** For LangChain. */
  transform(
    inputs: AsyncIterable<unknown>,
    config?: unknown,
  ): AsyncGenerator<any>;
}

/** A tool that knows of no framework. */
export interface PlainTool<Input, Output> {
  name: string;
  description: string;
  parameters: ToolParameters;
  strict: boolean;
  /** Checks input, and records a call that it refuses. */
  validate(input: unknown): Promise<SchemaResult<Input>>;
  needsApproval(input: unknown): Promise<boolean>;
  run(input: unknown, context?: ToolContext): Promise<Output>;
}

/** Dresses a tool for all three frameworks at once. */
export function frameworkTool<Input, Output>(
  tool: PlainTool<Input, Output>,
): FrameworkTool<Input, Output> {
  const { name, description, parameters, strict, validate, run } = tool;
  // The AI SDK writes into the schema that it is given.
  const copy = () => JSON.parse(JSON.stringify(parameters));
  const standard = {
    version: 1 as const,
    vendor: "rehearse",
    validate,
    jsonSchema: { input: copy, output: copy },
  };
  const call = (input: any, config?: any) => langChainCall(tool, input, config);
  return {
    name,
    description,
    parameters,
    type: "function",
    strict,
    // OpenAI Agents passes (context, input, id), the AI SDK (input, options).
    needsApproval: (...args) =>
      tool.needsApproval(args[args.length > 2 ? 1 : 0]),
    inputSchema: { "~standard": standard },
    execute: (input, options) =>
      run(input, { id: options?.toolCallId, signal: options?.abortSignal }),
    isEnabled: () => Promise.resolve(true),
    invoke: (first, second, details) =>
      typeof second === "string"
        ? agentsCall(tool, second, details)
        : call(first, second),
    schema: copy(),
    returnDirect: false,
    lc_id: ["langchain", "tools", "FakeTool"],
    lc_namespace: ["langchain", "tools"],
    lc_runnable: true,
    lc_serializable: false,
    getName: (suffix = "") => name + suffix,
    call,
    batch: (inputs, config, options) =>
      Promise.all(inputs.map((input, i) => {
        const result = call(input, Array.isArray(config) ? config[i] : config);
        return options?.returnExceptions ? result.catch((e) => e) : result;
      })),
    async stream(input, config) {
      const result = await call(input, config);
      return new ReadableStream({
        start(controller) {
          controller.enqueue(result);
          controller.close();
        },
      });
    },
    async *transform(inputs, config) {
      const whole = {};
      for await (const piece of inputs) Object.assign(whole, piece);
      yield await call(whole, config);
    },
  };
}

async function langChainCall(
  { name, run }: PlainTool<unknown, unknown>,
  input: any,
  config?: { signal?: AbortSignal; toolCallId?: string },
): Promise<unknown> {
  const signal = config?.signal;
  if (asObject(input).type !== "tool_call") return run(input, { signal });
  const content = textOrJson(await run(input.args, { id: input.id, signal }));
  // A graph's tool node makes a real ToolMessage of text. Elsewhere, LangChain
  // takes this form wherever it takes a message.
  return config?.toolCallId === undefined
    ? { role: "tool", name, tool_call_id: input.id, status: "success", content }
    : content;
}

async function agentsCall(
  { run }: PlainTool<unknown, unknown>,
  text: string,
  details: any,
): Promise<unknown> {
  const context = { id: details?.toolCall?.callId, signal: details?.signal };
  try {
    return await run(tryParseJson(text) ?? text, context);
  } catch (error) {
    if (context.signal?.aborted) throw error;
    return AGENTS_FAILURE;
  }
}
