// Connections that fail, are closed, or are given up halfway.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import process from "node:process";
import { setImmediate as nextTask } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import OpenAI from "openai";
import { openCassette } from "@rehearse/kit/cassette";
import { fakeModel } from "@rehearse/kit/fakes";
import { barrier, closing, eventually, stress, times } from "./stress.js";
import {
  ask,
  ECHO,
  onEveryRoute,
  questionOf,
  ROUTES,
  send,
  storedIn,
} from "./traffic.js";

/** One SDK client, as a function from a message to its answer. */
function sdk({ fetch, url = "https://api.openai.com" }) {
  const options = { apiKey: "unused", maxRetries: 0 };
  const client = new OpenAI({ ...options, fetch, baseURL: `${url}/v1` });
  return async (content) => {
    const { choices } = await client.chat.completions
      .create({ model: "gpt-4o", messages: [{ role: "user", content }] });
    return choices[0].message.content;
  };
}

/** A bare server on loopback, which ends each connection after one answer. */
async function closingServer() {
  const seen = { connections: 0, requests: 0 };
  const server = http.createServer(async (request, response) => {
    let body = "";
    for await (const chunk of request) body += chunk;
    seen.requests++;
    const content = `re: ${JSON.parse(body).messages[0].content}`;
    response.writeHead(200, {
      "connection": "close",
      "content-type": "application/json",
    }).end(JSON.stringify({ choices: [{ message: { content } }] }));
  }).on("connection", () => seen.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    seen,
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => new Promise((resolve) => server.close(resolve)),
  };
}

stress("96 connection failures, then success", (dir) => {
  const faults = [
    { type: "refuse" },
    { type: "reset" },
    { type: "reset", afterBytes: 20 },
  ];
  const failures = times(96, (i) => ({ text: "No", fault: faults[i % 3] }));
  const makeModel = () => fakeModel([...failures, "At last"]);
  return onEveryRoute(dir, makeModel, async (route, model) => {
    const say = sdk(route);
    // An error with a status would be a refusal, and no broken connection.
    for (const _ of failures) {
      await assert.rejects(say("Hi"), ({ status }) => status === undefined);
    }
    assert.equal(await say("Hi"), "At last");
    if (model === undefined) return;
    assert.deepEqual(
      model.requests.map(({ outcome }) => outcome),
      [...failures.map(() => "dropped"), "answered"],
    );
  });
});

stress(
  "32 real resets, then success, are recorded and replayed",
  async (dir) => {
    const path = `${dir}/tape.yaml`;
    const failures = times(32, () => ({ fault: { type: "reset" } }));
    const retry = async (url, { fetch }) => {
      for (const _ of failures) {
        await assert.rejects(send({ fetch, url }, "Hi"), TypeError);
      }
      assert.equal(await ask({ fetch, url }, "Hi"), "At last");
    };
    const url = await closing(
      fakeModel([...failures, "At last"]),
      async (model) => {
        const { url } = await model.listen();
        await closing(
          openCassette(path, { mode: "all" }),
          (t) => retry(url, t),
        );
        return url;
      },
    );
    await closing(openCassette(path), (tape) => retry(url, tape));
  },
);

const QUESTIONS = times(128, (i) => `Question ${i}`);

async function askAll(route) {
  const say = sdk(route);
  for (const each of QUESTIONS) assert.equal(await say(each), `re: ${each}`);
}

for (const name of Object.keys(ROUTES)) {
  stress(
    `128 requests through one client, recorded ${name} from a server that closes every connection`,
    (dir) =>
      closing(closingServer(), async ({ url, seen }) => {
        const path = `${dir}/tape.yaml`;
        for (const mode of ["all", "none"]) {
          await closing(openCassette(path, { mode }), async (tape) =>
            askAll(
              name === "in process"
                ? { fetch: tape.fetch, url }
                : await tape.listen({ upstream: url }),
            ));
        }
        assert.equal(seen.requests, QUESTIONS.length);
        assert.ok(seen.connections >= QUESTIONS.length);
        assert.deepEqual(await storedIn(path), QUESTIONS);
      }),
  );
}

stress(
  "128 requests through one client to a model that closes every connection",
  () =>
    closing(fakeModel(ECHO), async (model) => {
      const { url } = await model.listen();
      const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
      const sockets = new Set();
      for (const content of QUESTIONS) {
        const messages = [{ role: "user", content }];
        // The server has to close a connection when the request says so.
        const request = http.request(`${url}/v1/chat/completions`, {
          agent,
          method: "POST",
          headers: { connection: "close" },
        }).end(JSON.stringify({ model: "gpt-4o", messages }));
        const [response] = await once(request, "response");
        sockets.add(response.socket);
        let body = "";
        for await (const chunk of response) body += chunk;
        assert.equal(
          JSON.parse(body).choices[0].message.content,
          `re: ${content}`,
        );
      }
      assert.equal(sockets.size, QUESTIONS.length);
    }),
);

const TEXT = times(24, (i) => `w${i}`).join(" ");
const REASON = new Error("Cancelled");
const OPEN = ["pending", "unread"];

/** The moments at which to cancel: after so many microtasks, tasks or reads. */
const MOMENTS = [
  ...times(48, (microtasks) => ({ microtasks })),
  ...times(16, (tasks) => ({ tasks })),
  ...times(32, (reads) => ({ reads })),
];

/** Streams an answer and cancels. Whole or cancelled: nothing else may happen. */
async function race(route, content, { microtasks = 0, tasks = 0, reads }) {
  const controller = new AbortController();
  const read = async ({ body }) => {
    let text = "";
    let count = 0;
    for await (const chunk of body) {
      text += new TextDecoder().decode(chunk);
      if (count++ === reads) controller.abort(REASON);
    }
    return text;
  };
  const ending = send(route, content, {
    stream: true,
    signal: controller.signal,
  })
    .then(read).catch((error) => error);
  if (reads === undefined) {
    for (let i = 0; i < microtasks; i++) await undefined;
    for (let i = 0; i < tasks; i++) await nextTask();
    controller.abort(REASON);
  }
  const result = await ending;
  if (result === REASON) return "cancelled";
  assert.match(result, /w23.*data: \[DONE\]\n\n$/s);
  return "whole";
}

async function raceAll(route) {
  const endings = [];
  for (const [i, moment] of MOMENTS.entries()) {
    endings.push(await race(route, `Race ${i}`, moment));
  }
  assert.deepEqual(new Set(endings), new Set(["cancelled", "whole"]));
  return endings;
}

for (const [name, route] of Object.entries(ROUTES)) {
  stress(`cancellation races a request to a model ${name}`, async () => {
    const ended = [];
    const model = fakeModel([{ text: TEXT, repeat: true }], {
      onRequest: (request) => ended.push(request),
    });
    await closing(model, async () => {
      await raceAll(await route(model));
      // Before closing, which would drop whatever a cancellation had not.
      await eventually(() => assert.equal(ended.length, model.requests.length));
    });
    assert.deepEqual(new Set(ended), new Set(model.requests));
    assert.equal(ended.length, model.requests.length);
    assert.deepEqual(ended.filter(({ outcome }) => OPEN.includes(outcome)), []);
  });

  stress(`cancellation races a replay ${name}`, async (dir) => {
    const path = `${dir}/tape.yaml`;
    await closing(
      fakeModel([{ text: TEXT, repeat: true }]),
      ({ fetch }) =>
        closing(openCassette(path, { mode: "all", fetch }), async (tape) => {
          for (const i of MOMENTS.keys()) {
            await race(tape, `Race ${i}`, { reads: Infinity });
          }
        }),
    );
    await closing(
      openCassette(path, { allowUnplayed: true }),
      async (tape) => raceAll(await route(tape)),
    );
  });

  stress(
    `closing a model ${name} ends 128 stalled requests first`,
    async () => {
      const { all, arrive } = barrier(QUESTIONS.length);
      let count = 0;
      const respond = () => {
        arrive();
        const position = count++ % 2 ? { afterEvents: 2 } : {};
        return { text: TEXT, fault: { type: "stall", ...position } };
      };
      const model = fakeModel([{ respond, repeat: true }]);
      const target = await route(model);
      const requests = QUESTIONS.map((each) =>
        assert.rejects(
          send(target, each, { stream: true }).then((r) => r.text()),
        )
      );
      await all;
      await model.close();
      assert.deepEqual(
        model.requests.map(({ outcome }) => outcome),
        QUESTIONS.map(() => "dropped"),
      );
      await Promise.all(requests);
    },
  );
}

stress(
  "cancellation races a recording, which drains its upstream and keeps every exchange",
  async (dir) => {
    const path = `${dir}/tape.yaml`;
    await closing(fakeModel([{ text: TEXT, repeat: true }]), async (model) => {
      const endings = await closing(
        openCassette(path, { mode: "all", fetch: model.fetch }),
        raceAll,
      );
      // The model is still open, so it was the cassette that ended these.
      const open = model.requests.filter(({ outcome }) =>
        OPEN.includes(outcome)
      );
      assert.deepEqual(open.map(questionOf), []);
      const stored = await storedIn(path);
      const lost = model.requests.map(questionOf)
        .filter((question) => !stored.includes(question));
      assert.deepEqual(lost, []);
      await closing(
        openCassette(path, { allowUnplayed: true }),
        async (tape) => {
          for (const [i, ending] of endings.entries()) {
            if (ending !== "whole") continue;
            assert.equal(
              await race(tape, `Race ${i}`, { reads: Infinity }),
              ending,
            );
          }
        },
      );
    });
  },
);

stress(
  "1,000 requests in two halves are answered, on HTTP/1.1 and 2",
  async () => {
    await closing(fakeModel([]), async (model) => {
      const { port } = new URL((await model.listen()).url);
      const program = fileURLToPath(
        new URL("split_client.js", import.meta.url),
      );
      const flags = globalThis.Deno ? ["run", "--allow-net=127.0.0.1"] : [];
      const { stdout } = await promisify(execFile)(
        process.execPath,
        [...flags, program, port, "1000"],
      );
      assert.equal(stdout, "0\n");
    });
  },
);
