import assert from "node:assert/strict";
import OpenAI from "openai";
import { fakeModel } from "../../fakes/mod.ts";

const connect = ({ fetch }) =>
  new OpenAI({
    fetch,
    baseURL: "https://api.openai.com/v1",
    apiKey: "unused",
    maxRetries: 0,
  });
const ASK = { model: "gpt-4o", input: "Hi" };
const user = (content) => ({ role: "user", content });
const texts = (items) => items.map(({ content }) => content[0].text);
const lastSeen = ({ requests }) =>
  requests.at(-1).turns.map(({ role, parts }) => `${role}: ${parts[0].text}`);

Deno.test("previous_response_id brings the history but not the instructions", async () => {
  await using model = fakeModel(["One", "Two", "Three", "Other"]);
  const { responses } = connect(model);
  const one = await responses.create({ ...ASK, instructions: "Count" });
  const two = await responses.create({
    ...ASK,
    input: "More",
    previous_response_id: one.id,
  });
  await responses.create({
    ...ASK,
    input: "Last",
    previous_response_id: two.id,
  });
  assert.deepEqual(lastSeen(model), [
    "user: Hi",
    "assistant: One",
    "user: More",
    "assistant: Two",
    "user: Last",
  ]);
  await responses.create({
    ...ASK,
    input: "Fork",
    previous_response_id: one.id,
  });
  assert.deepEqual(lastSeen(model), [
    "user: Hi",
    "assistant: One",
    "user: Fork",
  ]);
});

Deno.test("a reply that ends on its reasoning can be sent back", async () => {
  const own = { type: "message", id: "own", role: "assistant", content: "Hi" };
  await using model = fakeModel([
    {
      parts: [{ type: "opaque", value: { ...own, content: [] } }, {
        type: "reasoning",
        text: "Hm",
      }],
      finish: "length",
    },
    "Done",
  ]);
  const { responses } = connect(model);
  const { output } = await responses.create(ASK);
  assert.equal(
    (await responses.create({ ...ASK, input: [...output, user("Go on")] }))
      .output_text,
    "Done",
  );
});

Deno.test("an opaque item without an id is not taken for a later one", async () => {
  const value = { type: "reasoning", summary: [], encrypted_content: "one" };
  await using model = fakeModel([
    { parts: [{ type: "opaque", value }] },
    "Done",
  ]);
  const { responses } = connect(model);
  await responses.create(ASK);
  const input = [{ ...value, encrypted_content: "two" }, user("Go on")];
  assert.equal((await responses.create({ ...ASK, input })).output_text, "Done");
});

Deno.test("a stored response is retrieved, listed in pages and deleted", async () => {
  await using model = fakeModel([{ text: "Hello", repeat: true }]);
  const { responses } = connect(model);
  const created = await responses.create({
    ...ASK,
    input: [user("a"), { role: "assistant", content: "b" }, user("c")],
  });
  const { id } = created;
  assert.deepEqual(await responses.retrieve(id), created);
  const listed = await Array.fromAsync(
    responses.inputItems.list(id, { limit: 2 }),
  );
  assert.deepEqual(texts(listed), ["c", "b", "a"]);
  assert.equal(listed[1].content[0].type, "output_text");
  await responses.create({
    ...ASK,
    input: [{ type: "item_reference", id: listed[0].id }],
  });
  assert.deepEqual(lastSeen(model), ["user: c"]);
  await assert.rejects(responses.inputItems.list(id, { limit: 101 }), {
    status: 400,
    param: "limit",
  });
  await assert.rejects(responses.inputItems.list(id, { after: "msg_none" }), {
    status: 404,
  });
  await assert.rejects(responses.retrieve(id, { stream: true }), {
    status: 400,
    param: "stream",
  });
  await assert.rejects(responses.cancel(id), /synchronous/);
  await responses.delete(id);
  await assert.rejects(responses.retrieve(id), { status: 404 });
  const unstored = await responses.create({ ...ASK, store: false });
  await assert.rejects(responses.retrieve(unstored.id), { status: 404 });
});

Deno.test("a background response is queued, then done, cancelled or resumed", async () => {
  await using model = fakeModel([{ text: "Hello", repeat: true }]);
  const { responses } = connect(model);
  const body = { ...ASK, background: true };
  const queued = await responses.create(body);
  assert.deepEqual([queued.status, queued.output], ["queued", []]);
  assert.equal((await responses.retrieve(queued.id)).output_text, "Hello");
  await assert.rejects(responses.cancel(queued.id), /completed/);

  const { id } = await responses.create(body);
  await responses.cancel(id);
  assert.equal((await responses.retrieve(id)).status, "cancelled");

  const events = await Array.fromAsync(
    await responses.create({ ...body, stream: true }),
  );
  assert.equal(events[1].type, "response.queued");
  const rest = await responses.retrieve(events[0].response.id, {
    stream: true,
    starting_after: 2,
  });
  assert.deepEqual(await Array.fromAsync(rest), events.slice(3));
});

Deno.test("counted input tokens are those that usage reports", async () => {
  await using model = fakeModel(["Hello"]);
  const { responses } = connect(model);
  const { input_tokens } = await responses.inputTokens.count(ASK);
  assert.ok(input_tokens > 0);
  assert.equal((await responses.create(ASK)).usage.input_tokens, input_tokens);
});

Deno.test("compaction keeps the user's messages, and its output is valid input", async () => {
  await using model = fakeModel(["Hello", "Again"]);
  const { responses } = connect(model);
  const { id } = await responses.create(ASK);
  const { output } = await responses.compact({
    model: ASK.model,
    previous_response_id: id,
  });
  assert.deepEqual(output.map(({ type }) => type), ["message", "compaction"]);
  assert.equal(
    (await responses.create({ ...ASK, input: output })).output_text,
    "Again",
  );
});

Deno.test("a conversation gathers turns, and can be edited and deleted", async () => {
  await using model = fakeModel(["One", "Two"]);
  const { responses, conversations } = connect(model);
  const { id } = await conversations.create({
    items: [user("Seed")],
    metadata: { a: "1" },
  });
  assert.deepEqual(
    (await responses.create({ ...ASK, conversation: id })).conversation,
    { id },
  );
  const { data: [added] } = await conversations.items.create(id, {
    items: [user("Aside")],
  });
  const all = await conversations.items.list(id, { order: "asc" });
  assert.deepEqual(texts(all.data), ["Seed", "Hi", "One", "Aside"]);
  const within = { conversation_id: id };
  assert.deepEqual(await conversations.items.retrieve(added.id, within), added);
  await conversations.items.delete(added.id, within);
  await assert.rejects(conversations.items.retrieve(added.id, within), {
    status: 404,
  });
  await responses.create({ ...ASK, input: "More", conversation: { id } });
  assert.deepEqual(lastSeen(model), [
    "user: Seed",
    "user: Hi",
    "assistant: One",
    "user: More",
  ]);
  await conversations.update(id, { metadata: { b: "2" } });
  assert.deepEqual((await conversations.retrieve(id)).metadata, { b: "2" });
  assert.equal((await conversations.delete(id)).deleted, true);
  await assert.rejects(conversations.retrieve(id), { status: 404 });
});

Deno.test("a stream that fails leaves nothing in its conversation", async () => {
  await using model = fakeModel([{
    text: "Lost words",
    fault: { type: "streamError", afterEvents: 5 },
  }]);
  const { responses, conversations } = connect(model);
  const { id } = await conversations.create();
  const stream = responses.stream({ ...ASK, conversation: id });
  let started;
  stream.on("response.created", ({ response }) => started = response);
  await assert.rejects(stream.finalResponse(), OpenAI.APIError);
  assert.deepEqual((await conversations.items.list(id)).data, []);
  assert.equal((await responses.retrieve(started.id)).status, "failed");
});
