import assert from "node:assert/strict";
import {
  chat,
  CHAT_URL,
  chatInit,
  failureOf,
  offer,
  say,
} from "../tests/support/chat.ts";
import { fakeModel, type ReceivedRequest } from "./mod.ts";
import { KEYS } from "../tests/support/send.ts";

const ORPHAN = {
  messages: [{ role: "tool", tool_call_id: "call_1", content: "21" }],
};

Deno.test("requests holds the neutral and the raw form of each attempt", async () => {
  await using model = fakeModel(["Hello"]);
  const headers = { ...KEYS, "X-Trace": "7" };
  const fields = { temperature: 0.5, ...offer("weather") };
  await (await chat(model, fields, { headers })).text();
  const [request] = model.requests;
  const { protocol, dialect, operation, status, outcome, raw } = request;
  assert.deepEqual(
    [protocol, dialect, operation, request.model, status, outcome],
    ["openai-chat", "openai", "generate", "gpt-4o", 200, "answered"],
  );
  assert.equal(request.turns[0].role, "user");
  assert.equal(request.tools[0].name, "weather");
  assert.equal(request.settings.temperature, 0.5);
  assert.deepEqual(request.reply?.parts, [{ type: "text", text: "Hello" }]);
  const { body } = chatInit(fields);
  assert.deepEqual(raw, {
    method: "POST",
    url: CHAT_URL,
    headers: { ...KEYS, "x-trace": "7" },
    body: JSON.parse(body as string),
    content: body,
  });
});

Deno.test("two models give the same bytes for the same script", async () => {
  const run = async () => {
    await using model = fakeModel([{ toolCalls: [{ name: "a" }] }]);
    return await (await chat(model, { ...offer("a"), stream: true })).text();
  };
  assert.equal(await run(), await run());
});

Deno.test("a refused request takes no step, and fails close()", async () => {
  const model = fakeModel(["Hello"]);
  assert.equal(await say(model, ORPHAN), 400);
  assert.equal(await say(model), "Hello");
  const [{ rule, outcome, problem }] = model.requests;
  assert.equal(outcome, "refused");
  assert.match(
    problem!,
    /^Request 1 \(POST api.openai.com\/v1\/chat\/completions\) breaks the rule \S+ at messages\[0\].*\n {2}provider: .+\n {2}fix: .+\n {2}assumed: openai, .+$/,
  );
  assert.ok((await failureOf(model)).includes(rule!));

  await using lax = fakeModel(["Hello"], { disableRules: [rule!] });
  assert.equal(await say(lax, ORPHAN), "Hello");
});

Deno.test("an unknown rule or dialect fails close() and listen()", async () => {
  const disableRules = ["anthropic/requierd-field"];
  const meant = /no rule named .*did you mean "anthropic\/required-field"\?/;
  const model = fakeModel([], { disableRules });
  await assert.rejects(model.listen(), meant);
  assert.match(await failureOf(model), meant);
  assert.match(
    await failureOf(fakeModel([], { dialect: "grog" })),
    /no dialect named "grog"; did you mean "groq"/,
  );
});

Deno.test("the dialect option overrides the host", async () => {
  await using model = fakeModel(["Hello"], { dialect: "groq" });
  await say(model);
  assert.equal(model.requests[0].dialect, "groq");
});

Deno.test("a service takes no step", async () => {
  await using model = fakeModel([]);
  const response = await model.fetch("https://api.openai.com/v1/models", {
    headers: KEYS,
  });
  assert.equal((await response.json()).object, "list");
  assert.equal(model.requests[0].operation, "models.list");
});

Deno.test("an unknown route gets a 400 and fails close(), without its query", async () => {
  const model = fakeModel([]);
  const response = await model.fetch("https://api.openai.com/v1/chat?key=abc");
  assert.equal(response.status, 400);
  assert.match((await response.json()).error.message, /no fake provider has/);
  assert.match(
    await failureOf(model),
    /\(GET api.openai.com\/v1\/chat\) is for/,
  );
});

Deno.test("apiKey refuses another key, and names neither", async () => {
  const model = fakeModel(["Hello"], { apiKey: "right-key-1234" });
  const send = (key: string) =>
    chat(model, {}, { headers: { authorization: `Bearer ${key}` } });
  const refused = await send("wrong-key-1234");
  assert.equal(refused.status, 401);
  assert.equal((await send("right-key-1234")).status, 200);
  const said = await failureOf(model) + await refused.text();
  assert.match(said, /does not carry the key/);
  assert.doesNotMatch(said, /key-1234/);
});

Deno.test("messages hold no secret and no control character", async () => {
  const key = "my-own-credential";
  const shaped = `sk-${"a1".repeat(20)}`;
  const model = fakeModel([{
    expect: { lastMessage: "Hi", body: { metadata: { token: "expected-1" } } },
    text: `Use ${shaped}`,
  }]);
  const content = `\x1b[2J\x9b${"x".repeat(90)}${key} ${shaped}`;
  const response = await chat(model, {
    messages: [{ role: "user", content }],
    store: true,
    metadata: { token: "received-1" },
  }, { headers: { authorization: `Bearer ${key}` } });
  const said = await failureOf(model) + await response.text();
  assert.match(said, /\\u001b\[2J\\u009bx+\[secret\]/);
  assert.doesNotMatch(said, /my-own|sk-a1|ed-1|[^\P{Cc}\n]/u);
});

Deno.test("close() throws each problem once, and sees late requests", async () => {
  const model = fakeModel(["Hello", () => "Again"]);
  assert.equal(
    await failureOf(model),
    `The fake model was not used as scripted
  2 steps were never requested
    script[0]: {"text":"Hello"}
    script[1]: a function`,
  );
  await model.close();
  assert.equal(await say(model), 400);
  assert.match(await failureOf(model), /Request 1 .* came after close\(\)$/);
  await assert.rejects(model.listen(), /the fake model is closed/);
});

Deno.test("disposal verifies, and a long list of problems is cut", async () => {
  await assert.rejects(async () => {
    await using model = fakeModel([]);
    for (let i = 0; i < 8; i++) await say(model);
  }, /Request 5 [^]*\n {2}and 3 more$/);
});

Deno.test("onRequest hears of each attempt once, as it ends", async () => {
  const heard: string[] = [];
  const onRequest = ({ outcome }: ReceivedRequest) => heard.push(outcome);
  const model = fakeModel([{ text: "Hello", repeat: true }], { onRequest });
  const unread = await chat(model);
  await say(model);
  await say(model, ORPHAN);
  assert.deepEqual(heard, ["answered", "refused"]);
  await failureOf(model);
  await unread.text();
  assert.deepEqual(heard, ["answered", "refused", "unread"]);
});

Deno.test("what onRequest throws fails close(), not the request", async () => {
  const model = fakeModel(["Hello"], {
    onRequest: () => assert.fail("Too soon"),
  });
  assert.equal(await say(model), "Hello");
  assert.match(await failureOf(model), /onRequest threw .*Too soon/);
});

Deno.test("listen() serves the same script, with or without Anthropic's /v1", async () => {
  await using model = fakeModel([{ text: "Hello", repeat: true }], {
    apiKey: "sesame",
  });
  const { url, env } = await model.listen();
  assert.equal(env.OPENAI_BASE_URL, `${url}/v1`);
  for (const path of ["/messages", "/v1/messages"]) {
    const headers = {
      "anthropic-version": "2023-06-01",
      "x-api-key": env.ANTHROPIC_API_KEY,
    };
    const init = chatInit({ max_tokens: 9 }, { headers });
    const response = await fetch(env.ANTHROPIC_BASE_URL + path, init);
    assert.equal((await response.json()).content[0].text, "Hello");
  }
  const port = Number(new URL(url).port);
  await assert.rejects(model.listen({ port }));
  await assert.rejects(model.listen({ prot: 0 }), /did you mean "port"/);
  await model.close();
  await assert.rejects(fetch(url), TypeError);
});

Deno.test("an oversize request fails close()", async () => {
  const model = fakeModel([]);
  const { env } = await model.listen({ maxBodyBytes: 10 });
  const url = `${env.OPENAI_BASE_URL}/chat/completions`;
  await (await fetch(url, chatInit())).text();
  assert.match(await failureOf(model), /got a 413/);
});

Deno.test("importing the entry point loads no codec, server, YAML parser or validator", async () => {
  const entry = new URL("./mod.ts", import.meta.url);
  const loaded = new Set([entry.href]);
  for (const href of loaded) {
    const source = await Deno.readTextFile(new URL(href));
    const statements = /^(?:import|export) (?!type )[^;(]*?from "(.+)";/gm;
    for (const [, name] of source.matchAll(statements)) {
      if (name.startsWith(".")) loaded.add(new URL(name, href).href);
      else {assert.match(
          name,
          /^(node:(assert|async_hooks|buffer|path|process|url|util|vm|zlib)|eventsource-parser)$/,
          href,
        );}
    }
  }
  const files = [...loaded].filter((href) => /protocols\/\w+\//.test(href))
    .map((href) => href.split("/").at(-1));
  assert.ok(files.includes("routes.ts"));
  assert.deepEqual(
    files.filter((file) => /codec|code_|samples/.test(file)),
    [],
  );
});

Deno.test("data: and blob: URLs are fetched as ever, and are no request", async () => {
  const platform = globalThis.fetch;
  const blob = URL.createObjectURL(new Blob(["two"]));
  await using model = fakeModel([]);
  globalThis.fetch = model.fetch;
  try {
    assert.equal(await (await fetch("data:,one")).text(), "one");
    assert.equal(await (await fetch(new Request(blob))).text(), "two");
  } finally {
    globalThis.fetch = platform;
    URL.revokeObjectURL(blob);
  }
  await assert.rejects(model.fetch(blob), /fetch failed/);
  assert.deepEqual(model.requests, []);
});

Deno.test("fetch reads headers as Headers does, in every form", async () => {
  const url = "https://api.openai.com/v1/models";
  const key = { Authorization: "Bearer a" };
  await using model = fakeModel([], { apiKey: "a" });
  for (
    const headers of [
      key,
      new Headers(key),
      Object.entries(key),
      Object.assign(Object.create(null), key),
      { ...key, "X-A": "1", "x-a": "2" },
      { ...key, "x-a": " 1\t", "x-b": "", "x.c": "é" },
      { ...key, "x-a": 1, "x-b": undefined },
    ]
  ) {
    assert.equal((await model.fetch(url, { headers })).status, 200);
    assert.deepEqual(
      model.requests.at(-1).raw.headers,
      Object.fromEntries(new Headers(headers)),
    );
  }
  for (const headers of [{ "x a": "1" }, { a: "1\n2" }, { a: "→" }]) {
    await assert.rejects(model.fetch(url, { headers }), TypeError);
  }
});
