import assert from "node:assert/strict";
import { z } from "zod";
import { rawServer } from "../../mcp/rpc/raw_server.ts";
import { fakeTool, manualClock } from "../../fakes/mod.ts";
import { fakeMcpServer, RpcError } from "../../mcp/mod.ts";
import {
  officialClient,
  openRaw,
  rawClient,
  STATELESS,
} from "../support/mcp_peers.ts";

const REVISIONS = [STATELESS, "2025-11-25", "2025-06-18", "2025-03-26"];
const BOTH = [STATELESS, "2025-11-25"];
const FORM = {
  message: "Who?",
  requestedSchema: {
    type: "object",
    properties: { name: { type: "string" } },
    required: ["name"],
  },
};
const SAMPLE = {
  messages: [{ role: "user", content: { type: "text", text: "Hi" } }],
  maxTokens: 9,
};
const ADA = { action: "accept", content: { name: "Ada" } };
const ABLE = { elicitation: {}, sampling: {}, roots: {} };
const textOf = ({ result }) => result.content[0].text;

const PEERS = [
  ...["memory", "fetch", "socket"].flatMap((over) => [
    { sdk: 2, over, revision: STATELESS },
    { sdk: 2, over, revision: "2025-11-25" },
    { sdk: 1, over, revision: "2025-11-25" },
  ]),
  { sdk: 1, over: "fetch", revision: "2025-06-18" },
];

for (const { sdk, over, revision } of PEERS) {
  Deno.test(`SDK ${sdk} uses every feature of the fake in ${revision} over ${over}`, async () => {
    const weather = fakeTool("weather", {
      input: z.object({ city: z.string() }),
      results: [{ celsius: 31 }],
    });
    await using server = fakeMcpServer({
      revisions: [revision],
      tools: [weather, {
        name: "greet",
        steps: [{ progress: 1, total: 2 }, { elicit: FORM, as: "user" }, {
          sample: SAMPLE,
          as: "model",
        }, { listRoots: true }],
        results: [
          "{{model.content.text}}, {{user.content.name}} in {{input1.roots.0.uri}}",
        ],
      }],
      resources: [{
        uri: "notes://logo",
        mimeType: "image/png",
        result: new Uint8Array([1, 2]),
      }],
      resourceTemplates: [{
        uriTemplate: "notes://day/{day}",
        result: "On {{day}}",
        completions: { day: ["mon", "tue"] },
      }],
      prompts: [{
        name: "plan",
        arguments: [{ name: "city", required: true }],
        result: "Visit {{city}}",
      }],
    });
    await using client = await officialClient(server, {
      sdk,
      over,
      capabilities: ABLE,
      answers: {
        "elicitation/create": () => ADA,
        "sampling/createMessage": () => ({
          role: "assistant",
          model: "m",
          content: { type: "text", text: "Hello" },
        }),
        "roots/list": () => ({ roots: [{ uri: "file:///work" }] }),
      },
    });
    const { tools } = await client.listTools();
    assert.deepEqual(tools[0].inputSchema.required, ["city"]);
    const { structuredContent } = await client.call({
      name: "weather",
      arguments: { city: "Madrid" },
    });
    assert.deepEqual(structuredContent, { celsius: 31 });
    assert.deepEqual(weather.calls[0].input, { city: "Madrid" });

    const progress = [];
    const greeting = await client.call({ name: "greet" }, {
      onprogress: (p) => progress.push(p),
    });
    assert.equal(greeting.content[0].text, "Hello, Ada in file:///work");
    assert.deepEqual(progress[0], { progress: 1, total: 2 });

    assert.equal(
      (await client.listResources()).resources[0].name,
      "notes://logo",
    );
    assert.equal(
      (await client.listResourceTemplates()).resourceTemplates.length,
      1,
    );
    assert.deepEqual(
      (await client.readResource({ uri: "notes://logo" })).contents,
      [
        { uri: "notes://logo", mimeType: "image/png", blob: "AQI=" },
      ],
    );
    assert.equal(
      (await client.readResource({ uri: "notes://day/a%20b" })).contents[0]
        .text,
      "On a b",
    );
    const prompt = await client.getPrompt({
      name: "plan",
      arguments: { city: "Oslo" },
    });
    assert.equal(prompt.messages[0].content.text, "Visit Oslo");
    const { completion } = await client.complete({
      ref: { type: "ref/resource", uri: "notes://day/{day}" },
      argument: { name: "day", value: "t" },
    });
    assert.deepEqual(completion.values, ["tue"]);
    assert.equal(server.requests.at(-1).revision, revision);
  });

  Deno.test(`SDK ${sdk} cancels a call in ${revision} over ${over}`, async () => {
    const [begun, aborted] = [Promise.withResolvers(), Promise.withResolvers()];
    const result = (_, { signal }) => {
      signal.onabort = aborted.resolve;
      begun.resolve();
      return aborted.promise;
    };
    await using server = fakeMcpServer({
      revisions: [revision],
      tools: [{ name: "slow", result }],
    });
    await using client = await officialClient(server, { sdk, over });
    const controller = new AbortController();
    const call = client.call({ name: "slow" }, { signal: controller.signal });
    await begun.promise;
    controller.abort();
    await assert.rejects(call);
    await aborted.promise;
    assert.equal(server.requests.at(-1).outcome, "cancelled");
  });
}

Deno.test("results take each revision's form", async () => {
  await using server = fakeMcpServer({
    ttlMs: 5,
    tools: [{ name: "t", outputSchema: { type: "object" }, result: { a: 1 } }],
  });
  for (const revision of REVISIONS) {
    const client = await openRaw(server, revision);
    const list = (await client.ask("tools/list")).result;
    const call = (await client.ask("tools/call", { name: "t" })).result;
    const structured = revision !== "2025-03-26";
    assert.equal("outputSchema" in list.tools[0], structured);
    assert.equal("structuredContent" in call, structured);
    assert.equal(list.ttlMs, revision === STATELESS ? 5 : undefined);
    assert.equal(
      call.resultType,
      revision === STATELESS ? "complete" : undefined,
    );
    assert.equal(call.ttlMs, undefined);
  }
});

Deno.test("an answer may be any value, a whole result, or a failure", async () => {
  const whole = { content: [{ type: "text", text: "x" }], vendor: 1 };
  await using server = fakeMcpServer({
    tools: [
      {
        name: "any",
        results: [
          [1],
          () => {},
          whole,
          { content: ["a"] },
          new Error("Busy"),
          () => Promise.reject("No"),
          "{{constructor}} {{a}}",
        ],
      },
      { name: "soft", error: "No {{city}}" },
      { name: "hard", error: { code: 7, message: "Down", data: [1] } },
      { name: "thrown", result: new RpcError(8, "Gone") },
    ],
    resources: [
      { uri: "a://1", result: { contents: [{ text: "x" }], vendor: 1 } },
      { uri: "a://2", result: { a: 1 } },
      { uri: "a://3", error: "Locked" },
    ],
  });
  const client = await openRaw(server);
  const call = (name, input) =>
    client.ask("tools/call", { name, arguments: input });
  assert.deepEqual((await call("any")).result, {
    content: [{ type: "text", text: "[1]" }],
  });
  assert.deepEqual((await call("any")).result, { content: [] });
  assert.deepEqual((await call("any")).result, whole);
  assert.equal(textOf(await call("any")), '{"content":["a"]}');
  assert.equal((await call("any")).result.isError, true);
  assert.equal(textOf(await call("any")), "No");
  assert.equal(
    textOf(await call("any", { a: "$& {{a}}" })),
    "{{constructor}} $& {{a}}",
  );
  assert.equal(textOf(await call("soft", { city: "Oz" })), "No Oz");
  assert.deepEqual((await call("hard")).error, {
    code: 7,
    message: "Down",
    data: [1],
  });
  assert.equal((await call("thrown")).error.code, 8);
  const read = (uri) => client.ask("resources/read", { uri });
  assert.deepEqual((await read("a://1")).result, {
    contents: [{ uri: "a://1", text: "x" }],
    vendor: 1,
  });
  assert.equal((await read("a://2")).result.contents[0].text, '{"a":1}');
  assert.deepEqual((await read("a://3")).error, {
    code: -32603,
    message: "Locked",
  });
});

Deno.test("extension fields and methods pass through, both ways", async () => {
  const seen = [];
  await using server = fakeMcpServer({
    serverInfo: { name: "acme", title: "Acme" },
    instructions: "Be brief",
    capabilities: { extensions: { "acme/x": {} }, logging: false },
    tools: [{
      name: "t",
      extra: { vendor: 2n ** 64n },
      _meta: { a: 1 },
      result: (_, { meta }) => meta,
    }],
    methods: { "acme/echo": { result: (params) => params } },
  }, { onRequest: ({ method, outcome }) => seen.push([method, outcome]) });
  const client = rawClient(rawServer(server));
  assert.deepEqual(await client.open(), {
    protocolVersion: "2025-11-25",
    serverInfo: { name: "acme", title: "Acme", version: "1.0.0" },
    capabilities: {
      tools: { listChanged: true },
      extensions: { "acme/x": {} },
    },
    instructions: "Be brief",
  });
  client.start("tools/list");
  assert.match(
    await client.nextFrame(),
    /"_meta":\{"a":1\},"vendor":18446744073709551616/,
  );
  const params = { name: "t", vendor: [1], _meta: { "acme/trace": "x" } };
  assert.equal(
    textOf(await client.ask("tools/call", params)),
    '{"acme/trace":"x"}',
  );
  assert.deepEqual(server.requests.at(-1).params, params);
  assert.deepEqual((await client.ask("acme/echo", { b: 1 })).result, { b: 1 });
  assert.deepEqual(seen[0], ["initialize", "pending"]);
  assert.deepEqual(server.notifications, [{
    method: "notifications/initialized",
    params: {},
  }]);
});

Deno.test("lists come in pages, and a cursor is good only for its own list", async () => {
  const items = ["a", "b", "c"].map((name) => ({ name, result: "" }));
  const server = fakeMcpServer({ pageSize: 2, tools: items, prompts: [] });
  const client = await openRaw(server);
  const { tools, nextCursor: cursor } = (await client.ask("tools/list")).result;
  assert.equal(tools.length, 2);
  assert.deepEqual((await client.ask("tools/list", { cursor })).result, {
    tools: [{ name: "c", inputSchema: { type: "object" } }],
  });
  assert.equal(
    (await client.ask("prompts/list", { cursor })).error.code,
    -32602,
  );
  await assert.rejects(
    server.close(),
    /Request 4 \(prompts\/list\): The cursor was not issued/,
  );
});

Deno.test("completion asks a function, and stops at 100 values", async () => {
  const city = (typed, { land }) =>
    Array.from({ length: 101 }, () => land + typed);
  await using server = fakeMcpServer({
    prompts: [{ name: "p", result: { messages: [] }, completions: { city } }],
  });
  const client = await openRaw(server);
  const ask = async (name) =>
    (await client.ask("completion/complete", {
      ref: { type: "ref/prompt", name: "p" },
      argument: { name, value: "b" },
      context: { arguments: { land: "a" } },
    })).result.completion;
  assert.deepEqual(await ask("city"), {
    values: Array(100).fill("ab"),
    total: 101,
    hasMore: true,
  });
  assert.deepEqual((await ask("other")).values, []);
  assert.deepEqual((await client.ask("prompts/get", { name: "p" })).result, {
    messages: [],
  });
});

Deno.test("logs follow the level of the session, or of the request", async () => {
  const steps = [{ log: "low" }, { log: "high", level: "error" }, {
    progress: 1,
  }];
  await using server = fakeMcpServer({
    tools: [{ name: "t", steps, result: "" }],
  });
  const logs = async (client, _meta) => {
    client.start("tools/call", { name: "t", _meta });
    const seen = [];
    for (let m; (m = await client.next()).method;) seen.push(m.params.data);
    return seen;
  };
  const session = await openRaw(server);
  assert.deepEqual(await logs(session), ["low", "high"]);
  await session.ask("logging/setLevel", { level: "warning" });
  assert.deepEqual(await logs(session), ["high"]);
  const stateless = await openRaw(server, STATELESS);
  assert.deepEqual(await logs(stateless), []);
  assert.deepEqual(
    await logs(stateless, { "io.modelcontextprotocol/logLevel": "error" }),
    ["high"],
  );
});

Deno.test("changes reach sessions and subscriptions that want them", async () => {
  const touch = {
    name: "touch",
    steps: [{ resourceUpdated: "a://1" }],
    results: ["", ""],
  };
  const server = fakeMcpServer({ tools: [touch], resources: [] });
  const [session, stateless] = [
    await openRaw(server),
    await openRaw(server, STATELESS),
  ];
  await session.ask("resources/subscribe", { uri: "a://1" });
  const resourceSubscriptions = ["a://1"];
  const ack = await stateless.ask("subscriptions/listen", {
    notifications: {
      resourceSubscriptions,
      resourcesListChanged: true,
      promptsListChanged: true,
    },
  });
  const _meta = { "io.modelcontextprotocol/subscriptionId": 2 };
  assert.deepEqual(ack.params, {
    notifications: { resourcesListChanged: true, resourceSubscriptions },
    _meta,
  });

  server.resourceUpdated("a://2");
  assert.deepEqual(
    (await session.ask("tools/call", { name: "touch" })).params,
    { uri: "a://1" },
  );
  await session.next();
  assert.deepEqual((await stateless.next()).params, { uri: "a://1", _meta });
  server.update({ tools: [touch], resources: [], resourceTemplates: [] });
  const methods = (client) =>
    client.inbox.splice(0).map((frame) => JSON.parse(frame).method);
  assert.deepEqual(methods(session), [
    "notifications/tools/list_changed",
    "notifications/resources/list_changed",
  ]);
  assert.deepEqual(methods(stateless), [
    "notifications/resources/list_changed",
  ]);

  await session.ask("resources/unsubscribe", { uri: "a://1" });
  stateless.write({
    method: "notifications/cancelled",
    params: { requestId: 2 },
  });
  assert.equal(textOf(await session.ask("tools/call", { name: "touch" })), "");
  assert.deepEqual(stateless.inbox, []);

  await stateless.ask("subscriptions/listen", { notifications: {} });
  await server.close();
  assert.equal(
    (await stateless.next()).result
      ._meta["io.modelcontextprotocol/subscriptionId"],
    3,
  );
  assert.deepEqual(await stateless.next(), { closed: true });
  assert.match(
    (await rawClient(rawServer(server)).ask("ping")).closed.message,
    /is closed/,
  );
});

Deno.test("a delay waits on the clock", async () => {
  const clock = manualClock();
  const steps = [{ log: "Waiting" }, { delayMs: 60_000 }];
  await using server = fakeMcpServer({
    tools: [{ name: "t", steps, result: "Late" }],
  }, { clock });
  const client = await openRaw(server);
  await client.ask("tools/call", { name: "t" });
  await client.ask("ping");
  assert.equal(server.requests[1].outcome, "pending");
  await clock.advance(60_000);
  assert.equal(textOf(await client.next()), "Late");
});

Deno.test("negotiating a revision is no refusal", async () => {
  await using old = fakeMcpServer({ revisions: ["2025-03-26", "2025-06-18"] });
  const client = rawClient(rawServer(old));
  assert.deepEqual((await client.ask("ping")).result, {});
  assert.equal((await client.ask("server/discover")).error.code, -32601);
  assert.equal((await client.open("2024-11-05")).protocolVersion, "2025-06-18");

  await using modern = fakeMcpServer({ revisions: [STATELESS] });
  const other = rawClient(rawServer(modern));
  const { error } = await other.ask("initialize", {
    protocolVersion: "2025-11-25",
  });
  assert.deepEqual(error.data, {
    requested: "2025-11-25",
    supported: [STATELESS],
  });
  await other.open(STATELESS);
  const _meta = { "io.modelcontextprotocol/protocolVersion": "2099-01-01" };
  assert.equal(
    (await other.ask("server/discover", { _meta })).error.code,
    -32022,
  );
});

Deno.test("only 2025-03-26 takes batches", async () => {
  const server = fakeMcpServer({});
  const ping = (id) => ({ jsonrpc: "2.0", id, method: "ping" });
  const note = { jsonrpc: "2.0", method: "notifications/roots/list_changed" };
  const old = await openRaw(server, "2025-03-26");
  old.peer.send(JSON.stringify([note]));
  old.peer.send(JSON.stringify([ping(7), note, ping("7")]));
  assert.deepEqual((await old.next()).map(({ id }) => id), [7, "7"]);
  const later = await openRaw(server, "2025-06-18");
  later.peer.send(JSON.stringify([ping(7)]));
  assert.equal((await later.next()).error.code, -32600);
  await assert.rejects(server.close(), /unsupported batch/);
});

const strict = () => ({
  tools: [
    {
      name: "weather",
      inputSchema: { type: "object", required: ["city"] },
      result: "",
    },
    { name: "form", steps: [{ elicit: FORM }], result: "" },
    {
      name: "link",
      steps: [{
        elicit: { mode: "url", message: "Go", url: "https://example.com" },
      }],
      result: "",
    },
    {
      name: "agent",
      steps: [{ sample: { ...SAMPLE, tools: [] } }],
      result: "",
    },
  ],
  prompts: [{
    name: "plan",
    arguments: [{ name: "city", required: true }],
    result: "",
  }],
});
const code = ({ error, result }) =>
  error?.code ?? (result.isError && "isError");

for (
  const [revision, method, params, expected, message, script, capabilities] of [
    [
      STATELESS,
      "tools/call",
      { name: "wether" },
      -32602,
      /did you mean "weather"/,
    ],
    [
      STATELESS,
      "tools/call",
      { name: 1 },
      -32602,
      /params.name must be a string/,
    ],
    [
      STATELESS,
      "tools/call",
      { name: "weather" },
      "isError",
      /required property "city"/,
    ],
    [
      "2025-06-18",
      "tools/call",
      { name: "weather" },
      -32602,
      /required property "city"/,
    ],
    [
      STATELESS,
      "tools/call",
      { name: "form" },
      -32021,
      /lacks the capability elicitation/,
    ],
    [
      "2025-11-25",
      "tools/call",
      { name: "form" },
      "isError",
      /capability elicitation/,
    ],
    [
      "2025-03-26",
      "tools/call",
      { name: "form" },
      "isError",
      /in revision 2025-03-26/,
      {},
      ABLE,
    ],
    [
      STATELESS,
      "tools/call",
      { name: "link" },
      -32021,
      /elicitation\.url/,
      {},
      ABLE,
    ],
    [
      STATELESS,
      "tools/call",
      { name: "form" },
      -32021,
      /elicitation\.form/,
      {},
      { elicitation: { url: {} } },
    ],
    [
      STATELESS,
      "tools/call",
      { name: "agent" },
      -32021,
      /sampling\.tools/,
      {},
      ABLE,
    ],
    [
      STATELESS,
      "tools/call",
      { name: "form", requestState: "x" },
      -32602,
      /requestState was not issued/,
    ],
    [
      STATELESS,
      "prompts/get",
      { name: "plan" },
      -32602,
      /needs argument "city"/,
    ],
    [STATELESS, "prompts/get", { name: "plan" }, -32602, /"plan" not found$/, {
      prompts: [],
    }],
    [STATELESS, "resources/list", {}, -32601, /did not declare resources/],
    [STATELESS, "resources/read", { uri: "a://1" }, -32602, /not found/, {
      resources: [],
    }],
    ["2025-11-25", "resources/read", { uri: "a://1" }, -32002, /not found/, {
      resources: [],
    }],
    [STATELESS, "ping", {}, -32601, /not in revision 2026-07-28/],
    [STATELESS, "constructor", {}, -32601, /no such method/],
    ["2025-11-25", "initialize", {}, -32600, /initialized already/],
    [
      "2025-11-25",
      "ping",
      { _meta: { progressToken: 1.5 } },
      -32602,
      /progressToken/,
    ],
    [
      null,
      "tools/list",
      {},
      -32602,
      /Without initialize, params._meta is missing/,
    ],
    [null, "tools/list", {}, -32600, /before initialize/, {
      revisions: ["2025-11-25"],
    }],
  ]
) {
  Deno.test(`close() reports a refusal in ${revision}: ${message.source}`, async () => {
    for (const allowRefusals of [false, true]) {
      const server = fakeMcpServer({ ...strict(), ...script, allowRefusals });
      const client = rawClient(rawServer(server));
      if (revision) await client.open(revision, capabilities);
      assert.equal(code(await client.ask(method, params)), expected);
      assert.equal(server.requests.at(-1).outcome, "refused");
      if (!allowRefusals) await assert.rejects(server.close(), message);
      await server.close();
    }
  });
}

Deno.test("frames that are no JSON-RPC are refused, with no key in the report", async () => {
  for (
    const [frame, expected, message] of [
      [
        '{"key":"sk-abcdefghijklmnopqrstuvwx',
        -32700,
        /is not JSON.*\[secret\]/,
      ],
      ["[".repeat(999) + "]".repeat(999), -32700, /is not JSON/],
      ["[]", -32600, /empty/],
      ['{"id":1,"method":"ping"}', -32600, /lacks jsonrpc/],
      [
        '{"jsonrpc":"2.0","id":1,"method":"ping","params":[]}',
        -32600,
        /no object/,
      ],
      [
        '{"jsonrpc":"2.0","id":null,"method":"ping"}',
        -32600,
        /no JSON-RPC message/,
      ],
      ['{"jsonrpc":"2.0","id":1,"result":{}}', undefined, /answers nothing/],
    ]
  ) {
    const server = fakeMcpServer({});
    const client = rawClient(rawServer(server));
    client.peer.send(frame);
    if (expected) assert.equal(code(await client.next()), expected);
    await assert.rejects(server.close(), message);
  }
});

Deno.test("an id may not be used while it is active", async () => {
  const server = fakeMcpServer({ faults: [{ type: "stall", method: "ping" }] });
  const client = await openRaw(server);
  client.write({ id: client.start("ping"), method: "ping" });
  assert.equal(code(await client.next()), -32600);
  await assert.rejects(server.close(), /id that is in use/);
});

Deno.test("a fake tool's invalid input takes each revision's form, and fails close()", async () => {
  const tool = fakeTool("t", {
    input: z.object({ a: z.string() }),
    error: "Down",
  });
  const server = fakeMcpServer({ tools: [tool] });
  const [old, recent] = [
    await openRaw(server, "2025-06-18"),
    await openRaw(server),
  ];
  assert.equal(code(await old.ask("tools/call", { name: "t" })), -32602);
  assert.equal(
    code(await old.ask("tools/call", { name: "t", arguments: { a: "" } })),
    "isError",
  );
  assert.equal(code(await recent.ask("tools/call", { name: "t" })), "isError");
  await assert.rejects(
    server.close(),
    /fake tool "t" was not used as scripted/,
  );
});

Deno.test("close() reports mistakes of the script, whatever is allowed", async () => {
  for (
    const [tool, message, method = "tools/call"] of [
      [{ results: [] }, /no result left: it has 0, and this is request 1/],
      [{ results: [1, 2] }, /Tool "t" used 1 of 2 results/],
      [
        { result: "text", outputSchema: { type: "object" } },
        /output of tool "t"/,
      ],
      [
        { result: "", inputSchema: { type: "object", $ref: "#/nowhere" } },
        /schema cannot be applied/,
      ],
      [{ result: "" }, /result of "x" is no object/, "x"],
    ]
  ) {
    const server = fakeMcpServer({
      tools: [{ name: "t", ...tool }],
      methods: { x: { result: 1 } },
      allowRefusals: true,
    });
    await (await openRaw(server)).ask(method, { name: "t" });
    await assert.rejects(server.close(), message);
  }
});

Deno.test("a stateless retry must bring the state, the same request and every answer", async () => {
  const result = (_, { elicit, listRoots }) =>
    Promise.all([elicit(FORM, "user"), listRoots("roots")]);
  const server = fakeMcpServer({ tools: [{ name: "t", result }] });
  const client = await openRaw(server, STATELESS, ABLE);
  const call = (more) => client.ask("tools/call", { name: "t", ...more });
  const first = (await call()).result;
  assert.deepEqual(Object.keys(first.inputRequests), ["user", "roots"]);
  const { requestState } = first;
  assert.equal(code(await call({ requestState, arguments: { a: 1 } })), -32602);
  const second =
    (await call({ requestState, inputResponses: { user: ADA } })).result;
  assert.deepEqual(Object.keys(second.inputRequests), ["roots"]);
  assert.equal(code(await call({ requestState })), -32602);
  const inputResponses = { roots: { roots: [] } };
  assert.equal(
    (await call({ inputResponses })).result.resultType,
    "input_required",
  );
  assert.match(
    textOf(await call({ requestState: second.requestState, inputResponses })),
    /Ada/,
  );
  await assert.rejects(server.close(), /The retry leaves out its requestState/);
});

for (const revision of BOTH) {
  Deno.test(`an answer that breaks the form is refused in ${revision}`, async () => {
    for (
      const [answer, message] of [[{ action: "ok" }, /result.action/], [{
        action: "accept",
      }, /"name"/]]
    ) {
      const server = fakeMcpServer(strict());
      const client = await openRaw(server, revision, ABLE);
      const { id, result } = await client.ask("tools/call", { name: "form" });
      if (result === undefined) client.write({ id, result: answer });
      else {client.start("tools/call", {
          name: "form",
          requestState: result.requestState,
          inputResponses: { input1: answer },
        });}
      assert.equal(code(await client.next()), -32602);
      await assert.rejects(server.close(), message);
    }
  });
}

Deno.test("a question that fails or is overtaken by cancellation ends its call", async () => {
  await using server = fakeMcpServer(strict());
  const client = await openRaw(server, "2025-11-25", ABLE);
  const { id } = await client.ask("tools/call", { name: "form" });
  client.write({ id, error: { code: -1, message: "No screen" } });
  assert.match(textOf(await client.next()), /No screen/);

  const requestId = client.start("tools/call", { name: "form" });
  const asked = await client.next();
  client.write({ method: "notifications/cancelled", params: { requestId } });
  assert.deepEqual((await client.next()).params, { requestId: asked.id });
  client.write({ id: asked.id, result: ADA });
  assert.deepEqual((await client.ask("ping")).result, {});
});

Deno.test("templates match as RFC 6570 expands", async () => {
  for (
    const [uriTemplate, uri, variables] of [
      ["a://{x}/b/{y}.md", "a://1/b/2.md.md", { x: "1", y: "2.md" }],
      ["a://{x}", "a://1/2"],
      ["a://{x}", "a://"],
      ["a://{x}", "b://1"],
      ["a://{x}/b/{y}", "a://1/c/2"],
      ["a://x", "a://xy"],
      ["a://{+path}", "a://1/2,3", { path: "1/2,3" }],
      ["a://{x,y}", "a://1,2", { x: "1", y: "2" }],
      ["a://h{/path*}{?q}{&n}", "a://h/1/2?n=3&q=a%26b", {
        path: "1/2",
        n: "3",
        q: "a&b",
      }],
      ["a://{x}{?q}", "a://1", { x: "1" }],
      ["a://{x}{?q}", "a://1?other=2"],
      ["a://{x}{.ext}{#part}", "a://1.md#top", {
        x: "1",
        ext: "md",
        part: "top",
      }],
      ["a://{+a}-{+b}-{+c}-{+d}!", `a://${"-x".repeat(50_000)}`],
    ]
  ) {
    await using server = fakeMcpServer({
      allowRefusals: true,
      resourceTemplates: [{ uriTemplate, result: (v) => v }],
    });
    const { result } = await (await openRaw(server)).ask("resources/read", {
      uri,
    });
    assert.deepEqual(
      result && JSON.parse(result.contents[0].text),
      variables,
      uriTemplate,
    );
  }
});
