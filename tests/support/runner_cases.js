/** What must work under every test runner. The package is passed in, as installed. */
import assert from "node:assert/strict";

/** Asks what the consumers' cassettes have recorded. */
function sendHello(fetch) {
  return fetch("https://api.openai.com/v1/chat/completions", {
    method: "POST",
    headers: { authorization: "Bearer unused" },
    body: JSON.stringify({
      model: "gpt-4o-mini",
      messages: [{ role: "user", content: "Say hello" }],
    }),
  });
}

export async function sayHello(fetch) {
  const { choices } = await (await sendHello(fetch)).json();
  return choices[0].message.content;
}

export async function assertClosed(tape) {
  assert.match(
    await (await sendHello(tape.fetch)).text(),
    /cassette is closed/,
  );
}

/** @param command What a miss must give, to record the test's file alone. */
export async function assertRemedy(tape, command) {
  const { error } = await (await tape.fetch("https://api.openai.com/v1/models"))
    .json();
  await tape.discard();
  assert.equal(error.message.split("REHEARSE_RECORD=all ")[1], command);
}

export function sweepCases({ fakeModel, sweepFaults }) {
  const setup = () => fakeModel(["Hello!"]);
  const findings = async (options) => {
    const error = await sweepFaults({ setup, ...options }).catch((e) => e);
    assert.equal(error.name, "SweepError", error.stack);
    return error.report.failures.map((it) => `${it.kind} ${it.case.id}`).join();
  };
  return {
    "a sweep passes a sound agent": async () => {
      const { runs, recovered } = await sweepFaults({ setup, run: sayHello });
      assert.equal(runs, 19);
      assert.equal(recovered, 1);
    },
    "a sweep finds a leaked body": async () => {
      const run = async (fetch) => {
        const response = await sendHello(fetch);
        if (!response.ok) throw new Error("Failed");
        return (await response.json()).choices[0].message.content;
      };
      assert.equal(
        await findings({ run, faults: ["429", "cut"] }),
        "leak 1:429",
      );
    },
    "a sweep finds an unhandled rejection": async () => {
      const run = (fetch) => {
        const reply = sayHello(fetch);
        reply.then(() => "log it");
        return reply;
      };
      assert.equal(
        await findings({ run, faults: ["refuse", "bytes"] }),
        "unhandled 1:refuse",
      );
    },
  };
}
