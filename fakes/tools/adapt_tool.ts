// deno-lint-ignore-file no-explicit-any -- Tools are known by their shape alone.
import { textOrJson, tryParseJson } from "../../internal/base/json.ts";
import { invalidInput } from "./input_schema.ts";
import { AGENTS_FAILURE, type ToolRun } from "./tool_run.ts";

/** One call, as a model would make it. */
export interface Invocation {
  name: string;
  id: string;
  input: unknown;
  context: unknown;
  signal: AbortSignal | undefined;
  /** Says whether the tool wants approval, and learns whether to go on. */
  proceed(asksApproval: boolean): boolean;
}

/** How a call ended. */
export type Ending = Pick<ToolRun, "outcome" | "result" | "error"> & {
  text?: string;
};

/** Runs a tool as its own framework would. Whatever it throws, the tool threw. */
export type Adapter = (tool: any, call: Invocation) => Promise<Ending>;

const DENIED: Ending = { outcome: "denied" };

/** The adapter for a tool, if it has a shape that we know. */
export function adapterFor(tool: any): Adapter | undefined {
  if (typeof tool === "function") return runFunction;
  if (typeof tool?.execute === "function") return runAiSdk;
  if (typeof tool?.invoke !== "function") return undefined;
  return tool.lc_runnable ? runLangChain : runAgents;
}

function returned(result: unknown, sent = result): Ending {
  return { outcome: "returned", result, text: textOrJson(sent) };
}

const runFunction: Adapter = async (tool, call) => {
  const { input, id, signal, context } = call;
  if (!call.proceed(false)) return DENIED;
  return returned(await tool(input, { id, signal, context }));
};

const runAiSdk: Adapter = async (tool, call) => {
  const { id: toolCallId, signal: abortSignal, context } = call;
  const checked = await parseAiSdkInput(tool.inputSchema, call);
  if ("error" in checked) return { outcome: "invalid", error: checked.error };
  const input = checked.value;
  const options = { toolCallId, messages: [], abortSignal, context };
  const asks = typeof tool.needsApproval === "function"
    ? await tool.needsApproval(input, options)
    : tool.needsApproval;
  if (!call.proceed(Boolean(asks))) return DENIED;
  let output = await tool.execute(input, options);
  if (output?.[Symbol.asyncIterator]) {
    const updates = output;
    output = undefined;
    for await (const update of updates) output = update;
  }
  const sent = await tool.toModelOutput?.({ toolCallId, input, output });
  return returned(output, sent?.value);
};

/** Takes a Standard Schema, one from `jsonSchema()`, or a lazy one. */
async function parseAiSdkInput(
  schema: any,
  { name, input }: Invocation,
): Promise<{ value: unknown } | { error: unknown }> {
  if (schema?.["~standard"]) {
    const { issues, value } = await schema["~standard"].validate(input);
    return issues ? { error: invalidInput(name, issues) } : { value };
  }
  const own = typeof schema === "function" ? schema() : schema;
  const result = await own?.validate?.(input) ??
    { success: true, value: input };
  return result.success ? { value: result.value } : { error: result.error };
}

const runLangChain: Adapter = async (tool, call) => {
  const { name, id, input: args, signal, context } = call;
  if (!call.proceed(false)) return DENIED;
  let message;
  try {
    message = await tool.invoke(
      { type: "tool_call", name, id, args },
      { signal, context, toolCallId: id },
    );
  } catch (error) {
    return failed(error, "ToolInputParsingException");
  }
  // A tool may return a graph's Command in place of a message.
  if (message?.tool_call_id === undefined) return returned(message);
  const text = textOrJson(message.content);
  if (message.status === "error") {
    return { outcome: "threw", error: new Error(text), text };
  }
  return returned(tryParseJson(text) ?? text, text);
};

const runAgents: Adapter = async (tool, call) => {
  const { name, id: callId, input, signal } = call;
  const context = { context: call.context ?? {} };
  const text = JSON.stringify(input);
  const toolCall = { type: "function_call", name, callId, arguments: text };
  const asks = await tool.needsApproval?.(context, input, callId);
  if (!call.proceed(Boolean(asks))) return DENIED;
  const objection = await guard(tool.inputGuardrails, { context, toolCall });
  if (objection) return objection;
  let output;
  try {
    output = await tool.invoke(context, text, { toolCall, signal });
  } catch (error) {
    return failed(error, "InvalidToolInputError");
  }
  if (output === AGENTS_FAILURE) {
    const error = new Error(
      `Tool "${name}" failed, and OpenAI Agents hid the cause\n` +
        "Set errorFunction: null on the tool to see it",
    );
    return { outcome: "threw", error, text: output };
  }
  return await guard(tool.outputGuardrails, { context, toolCall, output }) ??
    returned(output);
};

/** Runs the guardrails that OpenAI Agents keeps beside a tool, not within it. */
async function guard(
  guardrails: any[] = [],
  data: object,
): Promise<Ending | undefined> {
  for (const guardrail of guardrails) {
    const { behavior, outputInfo } = await guardrail.run(data);
    if (behavior?.type === "rejectContent") {
      return { ...DENIED, text: behavior.message };
    }
    if (behavior?.type === "throwException") {
      throw new Error(`Guardrail "${guardrail.name}" stopped the run`, {
        cause: outputInfo,
      });
    }
  }
}

function failed(error: any, invalidClass: string): Ending {
  const invalid = error?.constructor?.name === invalidClass;
  return { outcome: invalid ? "invalid" : "threw", error };
}
