// Many requests and cassettes at once, none of which may get another's answer.
import assert from "node:assert/strict";
import fs from "node:fs";
import { openCassette, withCassette } from "@rehearse/kit/cassette";
import { fakeModel } from "@rehearse/kit/fakes";
import { watchFileOperations } from "./file_operations.js";
import { barrier, closing, stress, times } from "./stress.js";
import {
  ask,
  ECHO,
  onEveryRoute,
  questionOf,
  recorder,
  storedIn,
} from "./traffic.js";

const re = (question) => `re: ${question}`;

stress("1,000 requests that are all open at once", (dir) => {
  const questions = times(1000, (i) => `Question ${i}`);
  const makeModel = () => {
    const { arrive } = barrier(questions.length);
    const respond = (request) => arrive().then(() => re(questionOf(request)));
    return fakeModel([{ respond, repeat: true }]);
  };
  return onEveryRoute(dir, makeModel, async (route, model) => {
    // Replay then meets them in another order than the recording did.
    questions.reverse();
    const answers = await Promise.all(questions.map((q) => ask(route, q)));
    assert.deepEqual(answers, questions.map(re));
    if (model === undefined) return;
    assert.deepEqual(
      model.requests.map(({ outcome }) => outcome),
      questions.map(() => "answered"),
    );
  });
});

stress(
  "1,000 equal requests at once each get an answer of their own",
  (dir) => {
    const script = times(1000, (i) => `Answer ${i}`);
    return onEveryRoute(dir, () => fakeModel(script), async (route) => {
      const answers = await Promise.all(script.map(() => ask(route, "Again")));
      assert.deepEqual(answers.sort(), [...script].sort());
    });
  },
);

stress("100 cassettes on the global fetch at once stay apart", async (dir) => {
  const paths = times(100, (i) => `${dir}/${i}.yaml`);
  // All ask the same, so only the context can tell whose request it is.
  const questions = times(4, (i) => `Question ${i}`);
  const route = { fetch: (...args) => globalThis.fetch(...args) };
  for (const mode of ["all", "none"]) {
    const turns = questions.map(() => barrier(paths.length));
    await Promise.all(paths.map((path, n) => {
      const script = mode === "all" ? questions.map((q) => `${n}: ${q}`) : [];
      return closing(
        fakeModel(script),
        ({ fetch }) =>
          withCassette(path, async () => {
            for (const [turn, question] of questions.entries()) {
              await turns[turn].arrive();
              assert.equal(await ask(route, question), `${n}: ${question}`);
            }
          }, { mode, fetch }),
      );
    }));
  }
  for (const path of paths) assert.deepEqual(await storedIn(path), questions);
  assert.equal(fs.readdirSync(dir).length, paths.length);
});

stress(
  "100 cassettes listen at once, recording one server",
  (dir) =>
    closing(fakeModel(ECHO), async (model) => {
      const { url: upstream } = await model.listen();
      for (const mode of ["all", "none"]) {
        const { arrive } = barrier(100);
        await Promise.all(times(100, (n) =>
          closing(openCassette(`${dir}/${n}.yaml`, { mode }), async (tape) => {
            const { url } = await tape.listen({ upstream });
            await arrive();
            assert.equal(await ask({ url }, `From ${n}`), re(`From ${n}`));
          })));
      }
      assert.equal(model.requests.length, 100);
    }),
);

stress("100 cassettes that append to one file lose nothing", async (dir) => {
  const path = `${dir}/tape.yaml`;
  const names = times(100, (i) => `Writer ${i}`);
  const tapes = await Promise.all(
    names.map((name) => recorder(path, "new_episodes", [name])),
  );
  const operations = await watchFileOperations(() =>
    Promise.all(tapes.map((tape) => tape.close()))
  );
  // One draft on the file as it was opened, and one on the file as it now is.
  const drafts = operations.filter((name) => name === "fsyncSync").length;
  assert.ok(drafts <= 2 * tapes.length, `${drafts} drafts were written`);
  assert.deepEqual((await storedIn(path)).sort(), names.sort());
  assert.deepEqual(fs.readdirSync(dir), ["tape.yaml"]);
});
