import assert from "node:assert/strict";
import { ToolMessage } from "@langchain/core/messages";
import { tool as langChainTool } from "@langchain/core/tools";
import { Command } from "@langchain/langgraph";
import { tool as agentsTool } from "@openai/agents";
import { jsonSchema, tool as aiTool, zodSchema } from "ai";
import { z } from "zod";
import { driveTools, fakeTool } from "../mod.ts";

const schema = z.object({ n: z.number() });
const name = "t";
const step = { name, input: { n: 2 } };

/** Each makes a tool of `run(input, { id, context })`. */
const frameworks = {
  ai: (run, more) =>
    aiTool({
      inputSchema: schema,
      execute: (input, { toolCallId: id, context }) =>
        run(input, { id, context }),
      ...more,
    }),
  langChain: (run) =>
    langChainTool(
      (input, { toolCall: { id }, context }) => run(input, { id, context }),
      { name, schema },
    ),
  agents: (run, more) =>
    agentsTool({
      name,
      description: "",
      parameters: schema,
      errorFunction: null,
      execute: (input, { context }, { toolCall }) =>
        run(input, { id: toolCall.callId, context }),
      ...more,
    }),
};
const callOnce = async (t, more = {}) =>
  (await driveTools({ t }, [{ ...step, ...more }]))[0];

for (const [framework, make] of Object.entries(frameworks)) {
  Deno.test(`driveTools() records results, errors and bad input (${framework})`, async () => {
    const error = new Error("Negative");
    const t = make(({ n }, { id, context }) => {
      if (n < 0) throw error;
      return { n, id, user: context.user };
    });
    const [good, bad, invalid] = await driveTools(
      { t },
      [step, { name, input: { n: -1 } }, { name, input: { n: "2" } }],
      { context: { user: "u1" } },
    );
    const result = { n: 2, id: "call_1", user: "u1" };
    assert.deepEqual(good, {
      ...step,
      id: "call_1",
      outcome: "returned",
      result,
      text: JSON.stringify(result),
    });
    assert.deepEqual([bad.outcome, bad.error], ["threw", error]);
    assert.equal(invalid.outcome, "invalid");
  });

  Deno.test(`a refusal stops a tool that never asked (${framework})`, async () => {
    let runs = 0;
    await assert.rejects(
      callOnce(make(() => runs++), { approve: false }),
      /script\[0\] \(t\) has approve: false, but the tool did not ask/,
    );
    assert.equal(runs, 0);
  });
}

for (const make of [frameworks.ai, frameworks.agents]) {
  Deno.test(`a tool that asks needs a decision (${make.name})`, async () => {
    let runs = 0;
    const t = make(() => ++runs, { needsApproval: true });
    await assert.rejects(callOnce(t), /needs approval/);
    assert.equal((await callOnce(t, { approve: false })).outcome, "denied");
    assert.equal((await callOnce(t, { approve: true })).result, 1);
  });
}

Deno.test("driveTools() follows the AI SDK's other schemas and outputs", async () => {
  const make = (more) => frameworks.ai(({ n }) => n, more);
  const bad = { input: { n: "2" } };
  for (const inputSchema of [zodSchema(schema), () => zodSchema(schema)]) {
    assert.equal((await callOnce(make({ inputSchema }))).result, 2);
    await callOnce(make({ inputSchema }), { ...bad, expect: "invalid" });
  }
  const unchecked = make({ inputSchema: jsonSchema({ type: "object" }) });
  assert.equal((await callOnce(unchecked, bad)).result, "2");
  const { result, text } = await callOnce(make({
    async *execute() {
      yield* ["working", "done"];
    },
    toModelOutput: ({ output }) => ({ type: "text", value: `It is ${output}` }),
  }));
  assert.deepEqual([result, text], ["done", "It is done"]);
});

Deno.test("driveTools() follows LangChain's messages and commands", async () => {
  const returning = (value) => callOnce(frameworks.langChain(() => value));
  assert.equal((await returning("Plain")).result, "Plain");
  const command = new Command({ goto: "end" });
  assert.equal((await returning(command)).result, command);
  const { outcome, text } = await returning(
    new ToolMessage({ content: "No", status: "error", tool_call_id: "c" }),
  );
  assert.deepEqual([outcome, text], ["threw", "No"]);
});

Deno.test("a failure that OpenAI Agents hides is still a failure", async () => {
  const fail = () => Promise.reject(new Error("Down"));
  const t = frameworks.agents(fail, { errorFunction: undefined });
  const { error } = await callOnce(t, { expect: "threw" });
  assert.match(error.message, /Set errorFunction: null/);
});

Deno.test("driveTools() runs the guardrails of OpenAI Agents", async () => {
  let runs = 0;
  const guarded = (side, type) => {
    const run = () => Promise.resolve({ behavior: { type, message: "No" } });
    const more = { [`${side}Guardrails`]: [{ name: "g", run }] };
    return callOnce(frameworks.agents(() => ++runs, more));
  };
  assert.equal((await guarded("input", "rejectContent")).outcome, "denied");
  assert.equal((await guarded("input", "allow")).result, 1);
  assert.equal((await guarded("output", "rejectContent")).text, "No");
  const { error } = await guarded("output", "throwException");
  assert.match(error.message, /Guardrail "g"/);
});

Deno.test("input and results pass through JSON, as a model's would", async () => {
  const input = { at: new Date(0), gone: undefined };
  const echoed = await callOnce((input) => input, { input });
  assert.deepEqual(echoed.result, { at: "1970-01-01T00:00:00.000Z" });
  assert.match((await callOnce(() => ({ n: 1n }))).error.message, /BigInt/);
  assert.equal((await callOnce(() => {})).text, "");
  await assert.rejects(callOnce(() => {}, { approve: true }), /did not ask/);
});

Deno.test("a step that is not met prints the transcript, without keys", async () => {
  const key = `sk-${"a".repeat(30)}`;
  const t = fakeTool(name, { results: ["Fine", new Error(`Bad ${key}`)] });
  await assert.rejects(driveTools([t], [step, { name, expect: "returned" }]), {
    message:
      `Cannot finish the tool script: script[1] (t) expects "returned", but got "threw"
  returned   t({"n":2}) -> Fine
  threw      t({}) -> Error: Bad [secret]`,
  });
  let runs = 0;
  await assert.rejects(
    callOnce(() => runs++, { until: () => false, maxCalls: 3 }),
    /did not satisfy until\(\) in 3 calls/,
  );
  assert.equal(runs, 3);
});

Deno.test("a signal stops a script whose tool hangs", async () => {
  const controller = new AbortController();
  const t = () => new Promise(() => controller.abort(new Error("Stop")));
  const { signal } = controller;
  await assert.rejects(driveTools({ t }, [step], { signal }), /Stop/);
});

Deno.test("driveTools() refuses a faulty script before any tool runs", async () => {
  const t = fakeTool(name, { result: 1 });
  const cases = [
    [[t], [step, { name: "tt" }], /script\[1\] calls "tt".*did you mean "t"/],
    [[t], [step, { name, args: {} }], /script\[1\]\.args is not a known field/],
    [{ t, u: {} }, [step, { name: "u" }], /neither execute\(\) nor invoke/],
    [[t, t], [step], /tools\[1\] has no name of its own/],
    [[t], step, /a list of steps/],
  ];
  for (const [tools, script, message] of cases) {
    await assert.rejects(driveTools(tools, script), message);
  }
  assert.deepEqual(t.calls, []);
});
