import assert from "node:assert/strict";
import { join } from "node:path";
import { cassetteToScript, convertCassettes } from "@rehearse/kit/cassette";
import { fakeModel, loadScript } from "@rehearse/kit/fakes";
import { json, post, record, scratch, text } from "../support/cassettes.ts";
import { clients } from "../support/clients/mod.ts";
import { runToolLoop } from "../support/clients/tool_loop.ts";
import { sharedPath, sharedTest } from "../support/shared.ts";

const usage = { inputTokens: 12, outputTokens: 7 };
const LOOP = [
  { toolCalls: [{ name: "weather", input: { city: "Madrid" } }], usage },
  { text: "31 °C\n  in the shade", usage },
];
const CHAT = "https://api.openai.com/v1/chat/completions";
const MESSAGES = "https://api.anthropic.com/v1/messages";
const messages = [{ role: "user", content: "Hi" }];
const ASK = { model: "m", max_tokens: 4000, messages };
const headers = {
  authorization: "Bearer unused",
  "anthropic-version": "2023-06-01",
};

/** The script of what a fake answered to one request. */
async function roundTrip(step, url, request) {
  using tape = scratch();
  await using model = fakeModel([{
    ...step,
    ...!step.error && !step.raw && { usage },
  }]);
  await record(
    tape.path,
    model.fetch,
    (fetch) =>
      post(fetch, { ...ASK, ...request }, { headers }, url).then((r) =>
        r.text()
      ).catch(() => {}),
  );
  const [{ usage: _, ...result }] = await cassetteToScript(tape.path);
  return result;
}

for (
  const [from, to] of [["openaiResponses", "google"], ["google", "anthropic"], [
    "anthropic",
    "openaiChat",
  ], ["openaiChat", "bedrock"]]
) {
  Deno.test(`a loop recorded from ${from} plays on ${to}`, async () => {
    using tape = scratch();
    await using original = fakeModel(LOOP);
    const expected = await record(
      tape.path,
      original.fetch,
      async (fetch) => runToolLoop(await clients[from]({ fetch })),
    );
    for (const name of ["script.yaml", "script.json"]) {
      const out = join(tape.dir, name);
      await convertCassettes(tape.path, { to: "script", out });
      const script = await loadScript(out);
      assert.deepEqual(script, LOOP);
      await using model = fakeModel(script);
      const client = await clients[to]({ fetch: model.fetch });
      assert.deepEqual(await runToolLoop(client, { stream: true }), expected);
    }
  });
}

const tools = [{
  type: "function",
  function: { name: "f", parameters: { type: "object" } },
}];
const thinking = { type: "enabled", budget_tokens: 1024 };
const schema = {
  type: "json_schema",
  json_schema: { name: "a", schema: { type: "object" } },
};
const SAME = {
  "reasoning": [{ reasoning: "Hm", text: "Yes" }, MESSAGES, { thinking }],
  "a native tool": [
    {
      nativeTools: [{
        name: "web_search",
        input: { query: "sun" },
        sources: [{ url: "https://example.com/", title: "Sun" }],
      }],
      text: "Hot",
    },
    MESSAGES,
    { tools: [{ type: "web_search_20250305", name: "web_search" }] },
  ],
  "a refusal": [{ refusal: "No" }],
  "a reply cut by its limit": [{ text: "", finish: "length" }],
  "structured output": [{ json: { a: [1] } }, CHAT, {
    response_format: schema,
  }],
  "arguments that parsing would change": [
    {
      toolCalls: [{ name: "f", arguments: '{"n":12345678901234567890}' }, {
        name: "f",
        arguments: "{",
      }],
    },
    CHAT,
    { tools },
  ],
  "a call of a tool that was not offered": [{
    toolCalls: [{ name: "g", input: {} }],
    unchecked: true,
  }],
  "parts in an unusual order": [
    {
      parts: [{ type: "toolCall", name: "f", arguments: "{}" }, {
        type: "text",
        text: "Done",
      }],
    },
    MESSAGES,
    { tools: [{ name: "f", input_schema: { type: "object" } }] },
  ],
  "an error": [{
    error: { kind: "rateLimit", message: "Slow", retryAfterMs: 2000 },
  }],
  "an unusual status": [{
    error: { kind: "server", status: 504, message: "Late", retryAfterMs: 5 },
  }],
  ...Object.fromEntries(
    ["refuse", "reset", "empty", "malformed"].map((
      type,
    ) => [`the fault ${type}`, [{ fault: { type } }]]),
  ),
  "a gateway's page": [{ fault: { type: "html", status: 200 } }],
};

for (const [name, [step, url = CHAT, request]] of Object.entries(SAME)) {
  Deno.test(`a script keeps ${name}`, async () => {
    assert.deepEqual(await roundTrip(step, url, request), step);
  });
}

Deno.test("a script keeps how a stream broke", async () => {
  const error = { kind: "overloaded", message: "Busy" };
  for (
    const [fault, expected] of [
      [{ type: "cut" }, { type: "cut" }],
      [{ type: "reset" }, { type: "reset", afterEvents: -1 }],
      [{ type: "streamError", error }, { type: "streamError", error }],
    ]
  ) {
    const step = { text: "Yes", fault: { ...fault, afterEvents: -2 } };
    assert.deepEqual(await roundTrip(step, MESSAGES, { stream: true }), {
      text: "Yes",
      fault: expected,
    });
  }
});

Deno.test("a script says what it leaves out", async () => {
  using tape = scratch();
  const content = [
    { type: "novel_block" },
    { type: "text", text: "One, " },
    { type: "text", text: "two" },
  ];
  const asked = { uri: MESSAGES, ...json(ASK) };
  tape.holding(
    [{}, text("Not a model")],
    [{ uri: "https://api.openai.com/v1/embeddings" }],
    [
      asked,
      json({
        type: "message",
        role: "assistant",
        content,
        stop_reason: "end_turn",
      }),
    ],
    [asked, {
      status: 599,
      failure: { during: "request", name: "TimeoutError" },
    }],
  );
  const out = join(tape.dir, "script.yaml");
  const { converted } = await convertCassettes(tape.path, {
    to: "script",
    out,
  });
  assert.deepEqual(converted[0].warnings, [
    "interactions[0] is no answer from a model, and was left out",
    "interactions[2] has parts that only its provider knows, which were left out",
  ]);
  assert.deepEqual(await loadScript(out), [{ text: "One, two" }, {
    fault: { type: "stall" },
  }]);

  const { failed } = await convertCassettes(tape.path, {
    to: "script",
    out: tape.path,
    force: true,
  });
  assert.match(failed[0].message, /a script cannot replace its cassette/);
  tape.holding([{}, text("Not a model")]);
  assert.deepEqual(
    (await convertCassettes(tape.path, { to: "script", out })).skipped,
    [tape.path],
  );
  await assert.rejects(
    cassetteToScript(join(tape.dir, "no.yaml")),
    /no such file/,
  );
});

const TARGETS = {
  [CHAT]: ASK,
  [MESSAGES]: ASK,
  "https://api.openai.com/v1/responses": { model: "m", input: "Hi" },
  "https://generativelanguage.googleapis.com/v1beta/models/m:generateContent?key=k":
    {
      contents: [{ role: "user", parts: [{ text: "Hi" }] }],
    },
  "https://bedrock-runtime.us-east-1.amazonaws.com/model/m/converse": {
    messages: [{ role: "user", content: [{ text: "Hi" }] }],
  },
  "https://api.cohere.com/v2/chat": { model: "m", messages },
};

sharedTest(
  "every script made of the corpus plays on every provider",
  async () => {
    using copy = scratch();
    const { converted } = await convertCassettes(sharedPath("corpus"), {
      to: "script",
      out: copy.dir,
    });
    assert.ok(converted.length > 700);
    for (const { path, out } of converted) {
      // The requests here offer no tools.
      const steps = (await loadScript(out)).map((step) => ({
        ...step,
        unchecked: true,
      }));
      for (const [url, request] of Object.entries(TARGETS)) {
        await using model = fakeModel(steps, { chunking: "whole" });
        for (const step of steps) {
          const response = await post(model.fetch, request, {
            headers: url.includes("key=") ? {} : headers,
          }, url);
          const body = await response.text();
          if (step.fault) continue;
          assert.equal(response.ok, !step.error, `${path}: ${body}`);
          for (const { name } of step.toolCalls ?? []) {
            assert.ok(
              body.includes(name),
              path,
            );
          }
        }
      }
    }
  },
);
