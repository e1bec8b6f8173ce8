import assert from "node:assert/strict";
import OpenAI from "openai";
import { fakeModel, fakeTool } from "../../fakes/mod.ts";
import { ask } from "../../tests/support/sweep.ts";
import { agent, shop } from "../../tests/support/sweep_agent.ts";
import { sweepFaults } from "../mod.ts";

const SHARED = /the runs share one history.*inside setup or run$/s;
const FRESH = /followUp: It began a new conversation.*"followUp clean"/s;
const setup = () => ({ ...fakeModel(["It is 31 C"]), messages: [] });
const user = (content) => ({ role: "user", content });
const system = (content) => ({ role: "system", content });
const send = (fetch, ...messages) => ask(fetch, "", { messages });

async function chat(fetch, messages, question = "Madrid?") {
  messages.push(user(question));
  const content = await send(fetch, ...messages);
  messages.push({ role: "assistant", content });
  return content;
}

async function assertPasses(options) {
  const { runs } = await sweepFaults({ setup, faults: ["429"], ...options });
  assert.ok(runs > 0);
}

for (const faults of [["network"], ["bytes"], ["model"], ["tools"]]) {
  Deno.test(`runs that share a history are refused, under ${faults}`, async () => {
    const messages = [];
    const setup = () => ({ ...shop(), messages });
    await assert.rejects(sweepFaults({ setup, run: agent(), faults }), SHARED);
  });
}

Deno.test("a shared history is seen without replies, and behind another request", async () => {
  const [questions, messages] = [[], []];
  await assert.rejects(
    sweepFaults({
      setup,
      run(fetch) {
        questions.push(user("Madrid?"));
        return send(fetch, system(crypto.randomUUID()), ...questions);
      },
    }),
    SHARED,
  );
  await assert.rejects(
    sweepFaults({
      setup: () => fakeModel(["Weather", "It is 31 C"]),
      run: (fetch) => ask(fetch, "A title?").then(() => chat(fetch, messages)),
      only: "1:429",
    }),
    SHARED,
  );
});

Deno.test("a history that grows for a reason of the run's own is not shared", async () => {
  const reply = { role: "assistant", content: "Let me see" };
  const [short, long] = [[user("Madrid?")], [
    user("Madrid?"),
    reply,
    user("So?"),
  ]];
  const twice = () => fakeModel([{ text: "It is 31 C", repeat: true }]);
  let runs = 0;
  // Another order, a reminder, a fault of the network, and one of a tool.
  await assertPasses({
    setup: twice,
    run: (fetch) =>
      Promise.all(
        (runs++ ? [long, short] : [short, long]).map((it) =>
          send(fetch, ...it)
        ),
      ),
    faults: ["bytes"],
  });
  runs = 0;
  await assertPasses({
    run: (fetch) => send(fetch, ...short, ...runs++ ? [user("Be brief")] : []),
  });
  await assertPasses({
    setup: twice,
    run: (fetch) =>
      send(fetch, ...short).then(() => short, () => long)
        .then((messages) => send(fetch, ...messages)),
  });
  await assertPasses({
    setup: () => ({ ...setup(), look: fakeTool("look", { result: "" }) }),
    run: (fetch, { subject }) =>
      subject.look.run({}).then(() => short, () => long)
        .then((messages) => send(fetch, ...messages)),
    faults: ["toolError"],
  });
});

Deno.test("a follow-up on a fresh history is refused, unless that is listed", async () => {
  let time = 0;
  const example = [user("Oslo?"), { role: "assistant", content: "Cold" }];
  for (const start of [() => [], () => [system(`At ${time++}`), ...example]]) {
    for (const question of ["Madrid?", "And tomorrow?"]) {
      const options = {
        run: (fetch) => chat(fetch, start()),
        followUp: (fetch) => chat(fetch, start(), question),
      };
      await assert.rejects(sweepFaults({ setup, ...options }), FRESH);
      const deviations = { "followUp clean": "Only its lock lasts" };
      await assertPasses({ ...options, deviations });
    }
  }
});

Deno.test("a follow-up may carry its history in any form", async () => {
  for (
    const followUp of [
      (fetch, { subject }) => chat(fetch, subject.messages, "And tomorrow?"),
      (fetch) => send(fetch, system("It was warm"), user("And tomorrow?")),
      (fetch) => ask(fetch, "You said: It is 31 C\nAnd tomorrow?"),
      (fetch) => ask(fetch, "I asked: Madrid?\nAnd tomorrow?"),
    ]
  ) {
    const run = (fetch, { subject }) => chat(fetch, subject.messages);
    await assertPasses({ run, followUp });
  }
  const turn = async (fetch, { subject }) => {
    const { id, output_text } = await new OpenAI({ fetch, apiKey: "unused" })
      .responses.create({
        model: "gpt-5",
        input: "Madrid?",
        previous_response_id: subject.id,
      });
    subject.id = id;
    return output_text;
  };
  await assertPasses({ run: turn, followUp: turn });
});

Deno.test("a follow-up may carry its history escaped, in one message", async () => {
  const inXml = (it) => `<m>${it.replaceAll('"', "&quot;")}</m>`;
  for (const format of [JSON.stringify, (all) => `<a>${all.map(inXml)}</a>`]) {
    const turn = (question) => async (fetch, { subject: { messages } }) => {
      const answer = await ask(fetch, format([...messages, question]));
      messages.push(question, answer);
      return answer;
    };
    await assertPasses({
      setup: () => ({ ...fakeModel(['It is "hot":\n31 C']), messages: [] }),
      run: turn("Madrid?"),
      followUp: turn("And tomorrow?"),
    });
  }
});
