import assert from "node:assert/strict";
import * as v from "valibot";
import { z } from "zod";
import { expectCalls, fakeModel, fakeTool } from "@rehearse/kit/fakes";
import { askAgents, askAiSdk, askLangGraph } from "./agents.ts";

const input = z.object({ city: z.string() });
const result = { celsius: 31 };
const ask = (input) => ({ toolCalls: [{ name: "weather", input }] });
const madrid = ask({ city: "Madrid" });
const outcomes = ({ calls }) => calls.map(({ outcome }) => outcome);

for (const run of [askAiSdk, askLangGraph, askAgents]) {
  Deno.test(`${run.name}() offers a fake tool, runs it and sends its result`, async () => {
    using weather = fakeTool("weather", { description: "Heat", input, result });
    await using model = fakeModel([madrid, "31 C"]);

    assert.equal(await run(model.fetch, weather), "31 C");

    expectCalls(model).called(2).calledTool("weather", { times: 1 });
    const [{ description, schema }] = model.requests[0].tools;
    assert.equal(description, "Heat");
    assert.deepEqual(schema, {
      type: "object",
      properties: { city: { type: "string" } },
      required: ["city"],
      additionalProperties: false,
    });
    const [{ id, text }] = model.requests[1].turns.at(-1).parts;
    assert.equal(text, '{"celsius":31}');
    assert.deepEqual(weather.calls, [{
      name: "weather",
      id,
      input: { city: "Madrid" },
      outcome: "returned",
      result,
    }]);
  });

  Deno.test(`${run.name}() tells the model of a failure, and goes on`, async () => {
    const results = [new Error("Busy"), result];
    using weather = fakeTool("weather", { input, results });
    const told = { ...madrid, expect: { lastMessage: /Busy|error occurred/ } };
    await using model = fakeModel([madrid, told, "31 C"]);

    await run(model.fetch, weather);

    assert.deepEqual(outcomes(weather), ["threw", "returned"]);
  });

  Deno.test(`${run.name}() swallows invalid input, but close() does not`, async () => {
    const input = v.object({ city: v.string() });
    const weather = fakeTool("weather", { input, result });
    await using model = fakeModel([ask({ city: 7 }), madrid, "31 C"]);

    assert.equal(await run(model.fetch, weather), "31 C");

    assert.deepEqual(outcomes(weather), ["invalid", "returned"]);
    assert.throws(weather.close, /input\.city: Invalid type/);
  });

  Deno.test(`${run.name}() applies a schema's transform once`, async () => {
    const input = z.object({ city: z.string().transform((s) => `${s}!`) });
    using weather = fakeTool("weather", { input, result });
    await using model = fakeModel([madrid, "31 C"]);

    await run(model.fetch, weather);

    assert.deepEqual(weather.calls[0].input, { city: "Madrid!" });
  });
}

for (const run of [askAiSdk, askAgents]) {
  Deno.test(`${run.name}() stops at a call that needs approval`, async () => {
    const needsApproval = ({ city }) => city === "Madrid";
    using weather = fakeTool("weather", { input, result, needsApproval });
    await using model = fakeModel([ask({ city: "Oslo" }), madrid]);

    await run(model.fetch, weather);

    assert.deepEqual(weather.calls.map(({ input }) => input.city), ["Oslo"]);
  });

  Deno.test(`${run.name}() offers a strict tool that OpenAI accepts`, async () => {
    using weather = fakeTool("weather", { input, result, strict: true });
    await using model = fakeModel([madrid, "31 C"]);

    await run(model.fetch, weather);

    assert.equal(model.requests[0].tools[0].strict, true);
  });
}
