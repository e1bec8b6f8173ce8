import { fakeModel, fakeTool } from "../../fakes/mod.ts";
import { fakeMcpServer, mcpClient } from "../../mcp/mod.ts";
import { defineWorkload, type Workload } from "../mod.ts";
import { CHAT, CITY_SCHEMA } from "./conversation.ts";

const CITIES = ["Madrid", "Oslo", "Lima", "Accra"];

function weatherTool() {
  return fakeTool("weather", {
    jsonSchema: CITY_SCHEMA,
    result: (input) => ({ celsius: (input as { city: string }).city.length }),
  });
}

/** The client is written out, so that no SDK's time is counted as ours. */
async function agentTurn(): Promise<unknown> {
  using weather = weatherTool();
  await using model = fakeModel([
    { toolCalls: CITIES.map((city) => ({ name: "weather", input: { city } })) },
    "Madrid is the warmest.",
  ]);
  const tools = [
    {
      type: "function",
      function: { name: "weather", parameters: CITY_SCHEMA },
    },
  ];
  const messages: object[] = [{ role: "user", content: "Which is warmest?" }];
  const ask = async () => {
    const response = await model.fetch(`${CHAT.baseUrl}/chat/completions`, {
      method: "POST",
      headers: { authorization: "Bearer unused" },
      body: JSON.stringify({ model: CHAT.model, messages, tools }),
    });
    return (await response.json()).choices[0].message;
  };
  const asked = await ask();
  const calls: { id: string; function: { arguments: string } }[] =
    asked.tool_calls;
  const results = await Promise.all(calls.map(async (call) => ({
    role: "tool",
    tool_call_id: call.id,
    content: JSON.stringify(
      await weather.run(JSON.parse(call.function.arguments)),
    ),
  })));
  messages.push(asked, ...results);
  return [...results, await ask()].map(({ content }) => content);
}

export const AGENT_WORKLOADS: Workload[] = [
  { name: "agent/turn/4 parallel tools", run: agentTurn },
  defineWorkload({
    name: "mcp/dispatch/tool call",
    async setup() {
      const server = fakeMcpServer({ tools: [weatherTool()] });
      return { server, client: await mcpClient(server) };
    },
    run: async ({ client }) =>
      (await client.callTool("weather", { city: "Madrid" })).content,
    async teardown({ server, client }) {
      await client.close();
      await server.close();
    },
  }),
];
