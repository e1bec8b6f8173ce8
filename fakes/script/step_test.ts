import assert from "node:assert/strict";
import { chat, failureOf, offer, say } from "../../tests/support/chat.ts";
import { type Answer, fakeModel, type RequestPattern } from "../mod.ts";

const schema = {
  type: "object",
  properties: { celsius: { type: "number" } },
  required: ["celsius"],
  additionalProperties: false,
};
const asksForJson = {
  response_format: { type: "json_schema", json_schema: { name: "w", schema } },
};
const withTool = (strict: boolean) => ({
  tools: [{
    type: "function",
    function: { name: "w", parameters: schema, strict },
  }],
});
const forcing = (name: string) => ({
  tool_choice: { type: "function", function: { name } },
});
const system = (content: string) => ({
  messages: [{ role: "system", content }, { role: "user", content: "Hi" }],
});

async function replyTo(answer: Answer, fields?: object) {
  await using model = fakeModel([answer]);
  await say(model, fields);
  return model.requests[0].reply!;
}

async function refusalOf(answer: Answer, fields?: object) {
  const model = fakeModel([answer]);
  assert.equal(await say(model, fields), 400);
  return await failureOf(model);
}

Deno.test("steps play in order, and then run out", async () => {
  const model = fakeModel(["One", { text: "Two" }]);
  const said = [await say(model), await say(model), await say(model)];
  assert.deepEqual(said, ["One", "Two", 400]);
  assert.match(
    await failureOf(model),
    /Request 3 .* has no step left.*\n {4}last turn \(user\): "Hi"\n {4}fix: Add a step/,
  );
});

Deno.test("a repeating step answers for ever, and must answer once", async () => {
  const script = [{ text: "Yes", repeat: true }];
  await using model = fakeModel(script);
  assert.deepEqual([await say(model), await say(model)], ["Yes", "Yes"]);
  assert.match(
    await failureOf(fakeModel(script)),
    /1 step was never requested/,
  );
});

Deno.test("every kind of part goes into the reply, in order", async () => {
  const citations = [{ url: "https://example.com" }];
  const { parts, finish, id } = await replyTo({
    parts: [{ type: "text", text: "Last" }],
    toolCalls: [{ name: "a", input: { x: 1 } }, { name: "a", arguments: "{" }],
    media: [{ mediaType: "image/png", data: "AA==" }],
    text: "Look",
    citations,
    nativeTools: [{ name: "web_search" }],
    reasoning: { text: "Hm", signature: "s" },
    id: "mine",
  }, offer("a"));
  assert.deepEqual(parts, [
    { type: "reasoning", text: "Hm", signature: "s" },
    { type: "nativeTool", name: "web_search" },
    { type: "text", text: "Look", citations },
    { type: "media", mediaType: "image/png", data: "AA==" },
    { type: "toolCall", name: "a", arguments: '{"x":1}' },
    { type: "toolCall", name: "a", arguments: "{" },
    { type: "text", text: "Last" },
  ]);
  assert.deepEqual([finish, id], ["toolCalls", "mine"]);
  assert.equal((await replyTo({ refusal: "No" })).finish, "refusal");
  assert.equal(
    (await replyTo({ text: "N", finish: "length" })).finish,
    "length",
  );
});

Deno.test("usage that is left out is counted, and totals cover their shares", async () => {
  const usageOf = async (usage: Answer["usage"]) =>
    (await replyTo({ reasoning: "12345678", text: "1234", usage })).usage;
  assert.deepEqual(await usageOf({}), {
    inputTokens: 4,
    outputTokens: 3,
    reasoningTokens: 2,
  });
  assert.deepEqual(await usageOf({ cacheReadTokens: 50, reasoningTokens: 9 }), {
    inputTokens: 54,
    outputTokens: 10,
    cacheReadTokens: 50,
    reasoningTokens: 9,
  });
  assert.deepEqual(await usageOf({ inputTokens: 7, outputTokens: 1 }), {
    inputTokens: 7,
    outputTokens: 1,
    reasoningTokens: 1,
  });
});

Deno.test("a call that no real model could make is refused, unless intended", async () => {
  const step = { toolCalls: [{ name: "pay" }] };
  for (
    const [fields, reason] of [
      [{}, "offers no tools"],
      [offer("a", "b"), "offers only a, b"],
      [{ ...offer("pay"), tool_choice: "none" }, "forbids tool calls"],
      [{ ...offer("pay", "a"), ...forcing("a") }, 'forces "a"'],
    ] as const
  ) {
    const said = await refusalOf(step, fields);
    assert.ok(said.includes(`calls "pay", but the request ${reason}\n`), said);
  }
  assert.equal(
    (await replyTo({ ...step, unchecked: true })).finish,
    "toolCalls",
  );
});

Deno.test("structured output must fit the requested schema", async () => {
  const { parts } = await replyTo({ json: { celsius: 21 } }, asksForJson);
  assert.deepEqual(parts, [{ type: "text", text: '{"celsius":21}' }]);
  assert.match(
    await refusalOf({ json: { celsius: "21" } }, asksForJson),
    /has json that breaks the requested schema at \/celsius: .*"number"/,
  );
  assert.match(
    await refusalOf({ json: { celsius: undefined } }, asksForJson),
    /requested schema: .*required property "celsius"/,
  );
  assert.ok(await replyTo({ json: [], unchecked: true }, asksForJson));
  assert.ok(await replyTo({ json: null }));
});

Deno.test("structured output goes through the tool that a request forces", async () => {
  for (const choice of [forcing("w"), { tool_choice: "required" }]) {
    const fields = { ...withTool(false), ...choice };
    assert.deepEqual((await replyTo({ json: { celsius: 1 } }, fields)).parts, [
      { type: "toolCall", name: "w", arguments: '{"celsius":1}' },
    ]);
    assert.match(await refusalOf({ json: {} }, fields), /breaks the requested/);
  }
});

Deno.test("only a strict tool's input is held to its schema", async () => {
  const step = { toolCalls: [{ name: "w" }] };
  assert.match(await refusalOf(step, withTool(true)), /toolCalls\[0\].input/);
  assert.ok(await replyTo(step, withTool(false)));
});

Deno.test("a scripted error is retried at once, unless it names a wait", async () => {
  for (
    const [error, status, wait] of [
      [{ status: 429 }, 429, "1"],
      [{ status: 503 }, 503, "1"],
      [{ kind: "rateLimit", retryAfterMs: 2000 }, 429, "2000"],
      [{ kind: "authentication" }, 401, null],
      [{ status: 400 }, 400, null],
    ] as const
  ) {
    await using model = fakeModel([{ error }]);
    const response = await chat(model);
    assert.equal(response.status, status);
    assert.equal(response.headers.get("retry-after-ms"), wait);
    assert.ok((await response.json()).error.message);
    assert.equal(model.requests[0].outcome, "answered");
  }
});

Deno.test("a raw step is sent as it is", async () => {
  for (
    const [raw, ...expected] of [
      [{ body: { a: 1 } }, 200, "application/json", '{"a":1}'],
      [{ body: "data: 1\n\n" }, 200, "text/event-stream", "data: 1\n\n"],
      [{ status: 204 }, 204, "application/json", ""],
      [
        {
          status: 418,
          headers: { "Content-Type": "a/b" },
          body: Uint8Array.of(65),
        },
        ...[418, "a/b", "A"],
      ],
    ] as const
  ) {
    await using model = fakeModel([{ raw }]);
    const response = await chat(model);
    const type = response.headers.get("content-type");
    assert.deepEqual([response.status, type, await response.text()], expected);
  }
});

Deno.test("a function step answers from the request", async () => {
  await using model = fakeModel([
    ({ model }) => `I am ${model}`,
    {
      respond: () => Promise.resolve({ text: "Cut" }),
      finish: "length",
      repeat: true,
    },
  ]);
  assert.deepEqual([await say(model), await say(model)], [
    "I am gpt-4o",
    "Cut",
  ]);
  assert.equal(model.requests[1].reply?.finish, "length");
});

Deno.test("a function step that throws or returns no answer fails close()", async () => {
  const cause = new Error("Wrong city");
  const model = fakeModel([
    () => {
      throw cause;
    },
    () => undefined as never,
    () => ({ txet: "Hi" }) as never,
  ]);
  for (let i = 0; i < 3; i++) assert.equal(await say(model), 400);
  await assert.rejects(model.close(), {
    cause,
    message:
      /Wrong city\n.*script\[1\], whose result must be a string or an object, not empty\n.*result.txet is not a known field/,
  });
});

Deno.test("queues serve agents that run side by side", async () => {
  await using model = fakeModel([
    "Anyone",
    { when: { system: "billing" }, steps: ["Bill 1", "Bill 2"] },
    { when: { tools: ["search"] }, text: "Found" },
    { when: ({ model }) => model === "small", steps: [() => "Small"] },
  ]);
  const billing = system("You do billing.");
  const order = [
    billing,
    { model: "small" },
    offer("a", "search"),
    billing,
    billing,
  ];
  assert.deepEqual(
    await Promise.all(order.map((fields) => say(model, fields))),
    ["Bill 1", "Small", "Found", "Bill 2", "Anyone"],
  );
});

Deno.test("a request that no queue takes is told why", async () => {
  const model = fakeModel([
    { when: { model: "small" }, steps: ["One"] },
    { when: () => false, text: "Two" },
  ]);
  await say(model);
  assert.ok((await failureOf(model)).includes(`
    script[0].steps[0] is for other requests
      model
        expected: "small"
        received: "gpt-4o"
    script[1] is for other requests
`));
});

const LOOP = {
  ...offer("weather", "time"),
  temperature: 0,
  messages: [
    { role: "system", content: "Be brief." },
    { role: "user", content: "Madrid?" },
    {
      role: "assistant",
      tool_calls: [{
        id: "c",
        type: "function",
        function: { name: "weather", arguments: "{}" },
      }],
    },
    { role: "tool", tool_call_id: "c", content: "31 C" },
  ],
};
const roles = [{ role: "system" }, { role: "user" }, { role: "assistant" }];
const PATTERNS: [RequestPattern, differsAt?: string][] = [
  [{ model: /^gpt/g, system: "brief", lastMessage: "31", stream: undefined }],
  [{ protocol: "openai-chat", dialect: "openai", stream: false }],
  [{ tools: ["time"], settings: { temperature: 0 }, body: { model: /4o/ } }],
  [{ turns: [...roles, { parts: [{ name: "weather", text: /C$/ }] }] }],
  [{ exact: true, system: "Be brief.", tools: ["time", "weather"] }],
  [{ exact: true, settings: { temperature: 0 }, body: LOOP }, "body.model"],
  [{ exact: true, body: { ...LOOP, model: "gpt-4o" } }],
  [{ exact: true, lastMessage: "31" }, "lastMessage"],
  [{ exact: true, tools: ["time"] }, "tools"],
  [{ model: "gpt-4" }, "model"],
  [{ system: /long/ }, "system"],
  [{ tools: ["pay"] }, "tools"],
  [{ turns: roles }, "turns[3]"],
  [{ settings: { stop: ["x"] } }, "settings.stop"],
  [{ body: { metadata: { a: /b/ } } }, "body.metadata"],
  [{ body: { temperature: undefined } }, "body.temperature"],
];

Deno.test("expect matches in part or exactly, and shows what differs", async () => {
  for (const [expect, path] of PATTERNS) {
    const model = fakeModel([{ expect, text: "Yes" }]);
    assert.equal(
      await say(model, LOOP),
      path ? 400 : "Yes",
      model.requests[0].problem,
    );
    if (path === undefined) await model.close();
    else {
      const said = await failureOf(model);
      const shown = `script[0] expects\n    ${path}\n      expected: `;
      assert.ok(said.includes(shown), said);
    }
  }
});

Deno.test("a key with half a surrogate pair is checked like any other", async () => {
  const asking = (values) => ({
    response_format: {
      type: "json_schema",
      json_schema: {
        name: "w",
        schema: { type: "object", additionalProperties: { type: values } },
      },
    },
  });
  const json = { "\ud800": 1, "\\ud800": 2 };
  const { parts } = await replyTo({ json }, asking("number"));
  assert.deepEqual(JSON.parse(parts[0].text), json);
  assert.match(
    await refusalOf({ json }, asking("string")),
    /breaks the requested schema/,
  );
});

Deno.test("a difference that cannot be seen is spelt out", async () => {
  for (const [sent, escaped] of [["e\u0301", "u0301"], ["é\u200b", "u200b"]]) {
    const messages = [{ role: "user", content: sent }];
    const expect = { body: { messages: [{ content: "é" }] } };
    const message = await refusalOf({ expect, text: "a" }, { messages });
    assert.match(message, /"\\u00e9"/);
    assert.ok(message.includes(escaped), message);
  }
});
