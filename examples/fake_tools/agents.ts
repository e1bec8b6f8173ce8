/**
 * One fake tool, given as it is to three frameworks. Type-checking this file
 * shows that each of them accepts it.
 */
import { createOpenAI } from "@ai-sdk/openai";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { Agent, OpenAIProvider, Runner } from "@openai/agents";
import { generateText, isStepCount } from "ai";
import OpenAI from "openai";
import type { FakeTool, Fetch } from "@rehearse/kit/fakes";

type Weather = FakeTool<{ city: string }, { celsius: number }>;

const QUESTION = "How warm is Madrid?";

export async function askAiSdk(
  fetch: Fetch,
  weather: Weather,
): Promise<string> {
  const { text } = await generateText({
    model: createOpenAI({ fetch, apiKey: "unused" })("gpt-5"),
    tools: { weather },
    stopWhen: isStepCount(5),
    prompt: QUESTION,
    onStepFinish({ staticToolResults }) {
      // The SDK infers both types from the fake.
      for (const { input, output } of staticToolResults) {
        input.city satisfies string;
        output.celsius satisfies number;
      }
    },
  });
  return text;
}

export async function askLangGraph(
  fetch: Fetch,
  weather: Weather,
): Promise<string> {
  const model = new ChatOpenAI({
    model: "gpt-4o",
    apiKey: "unused",
    configuration: { fetch },
  }).bindTools([weather]);
  const graph = new StateGraph(MessagesAnnotation)
    .addNode("model", async ({ messages }) => ({
      messages: [await model.invoke(messages)],
    }))
    .addNode("tools", new ToolNode([weather]))
    .addEdge(START, "model")
    .addConditionalEdges("model", toolsCondition)
    .addEdge("tools", "model")
    .compile();
  const { messages } = await graph.invoke({ messages: [QUESTION] });
  return messages.at(-1)!.text;
}

export async function askAgents(
  fetch: Fetch,
  weather: Weather,
): Promise<string> {
  // OpenAI Agents may bring its own copy of the client's class.
  const openAIClient = new OpenAI({ fetch, apiKey: "unused" }) as never;
  const runner = new Runner({
    modelProvider: new OpenAIProvider({ openAIClient }),
    tracingDisabled: true,
  });
  const agent = new Agent({
    name: "Forecaster",
    model: "gpt-5",
    tools: [weather],
  });
  const result = await runner.run(agent, QUESTION);
  return result.interruptions.length > 0 ? "" : String(result.finalOutput);
}
