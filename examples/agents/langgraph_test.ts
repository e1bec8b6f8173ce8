import assert from "node:assert/strict";
import { Command } from "@langchain/langgraph";
import { fakeModel } from "@rehearse/kit/fakes";
import { makeGraph } from "./langgraph.ts";
import { ANSWER, ORDER, QUESTION, SCRIPT } from "./scenario.ts";
import { Shop } from "./shop.ts";

const thread = { configurable: { thread_id: "1" } };
const resume = (approved) => new Command({ resume: { approved } });

Deno.test("the graph stops before the refund, and resumes once approved", async () => {
  await using model = fakeModel(SCRIPT);
  const shop = new Shop();
  const graph = makeGraph({ shop, fetch: model.fetch });

  const paused = await graph.invoke({ messages: [QUESTION] }, thread);
  assert.deepEqual(paused.__interrupt__[0].value[0].args, { order: ORDER });
  assert.deepEqual([shop.refunds, model.requests.length], [[], 1]);

  const { messages } = await graph.invoke(resume(true), thread);
  assert.equal(messages.at(-1).text, ANSWER);
  assert.deepEqual(shop.refunds, [ORDER]);
});

Deno.test("the model is told of a refusal, and nothing is refunded", async () => {
  await using model = fakeModel([
    SCRIPT[0],
    { expect: { lastMessage: "The manager refused" }, text: "Sorry." },
  ]);
  const shop = new Shop();
  const graph = makeGraph({ shop, fetch: model.fetch });
  await graph.invoke({ messages: [QUESTION] }, thread);
  const { messages } = await graph.invoke(resume(false), thread);
  assert.deepEqual([messages.at(-1).text, shop.refunds], ["Sorry.", []]);
});

Deno.test("the model sees the tool's schema", async () => {
  await using model = fakeModel(["Which order?"]);
  await makeGraph({ shop: new Shop(), fetch: model.fetch })
    .invoke({ messages: ["I want a refund"] }, thread);
  const [{ name, description, schema }, ...others] = model.requests[0].tools;
  assert.deepEqual([name, description, others], [
    "refund",
    "Refunds an order in full",
    [],
  ]);
  assert.deepEqual(schema.required, ["order"]);
  assert.deepEqual(schema.properties, {
    order: { type: "string", description: "The order's number" },
  });
});
