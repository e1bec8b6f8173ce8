import assert from "node:assert/strict";
import { startCli } from "./support/cli.ts";
import { clients } from "./support/clients/mod.ts";
import { runToolLoop } from "./support/clients/tool_loop.ts";

const WEATHER = `
- reasoning: The tool knows.
  toolCalls: [{ name: weather, input: { city: Madrid } }]
- ${"It is 31 C. ".repeat(10)}
`;

function scriptFile(text) {
  const path = Deno.makeTempFileSync({ suffix: ".yaml" });
  Deno.writeTextFileSync(path, text);
  return { path, [Symbol.dispose]: () => Deno.removeSync(path) };
}

async function post(url, body, headers = {}) {
  const response = await fetch(`${url}/v1/chat/completions?key=sk-secret`, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify(body),
  });
  await response.text();
  return response.status;
}

const question = {
  model: "gpt-4o",
  messages: [{ role: "user", content: "Hi" }],
};

Deno.test("serve prints variables, logs each turn and verifies on SIGINT", async () => {
  using script = scriptFile(WEATHER);
  await using cli = startCli(["serve", script.path]);
  const [, url] = await cli.until(/^export ANTHROPIC_BASE_URL=(.*)\n/m);
  await runToolLoop(await clients.anthropic({ url }), { stream: true });
  const { code, stdout, stderr } = await cli.stop("SIGINT");
  assert.deepEqual([code, stderr], [0, ""]);
  assert.ok(stdout.startsWith(`Listening on ${url}\n`));
  assert.equal(
    stdout.slice(stdout.indexOf("\n1. ") + 1),
    `1. POST /v1/messages claude-sonnet-4-6 (stream) -> 200 answered
   > What is the weather?
   < [reasoning]
   < weather({"city":"Madrid"})
2. POST /v1/messages claude-sonnet-4-6 (stream) -> 200 answered
   > weather: {"city":"Madrid","celsius":31}
   < ${"It is 31 C. ".repeat(5)}…
Every step was played, and no request was refused
`,
  );
});

Deno.test("serve exits 1 on SIGTERM if steps are left", async () => {
  using script = scriptFile("- Never asked for");
  await using cli = startCli([
    "serve",
    script.path,
    "--api-key",
    "it's $(fake)",
  ]);
  await cli.until(/^export OPENAI_API_KEY='it'\\''s \$\(fake\)'$/m);
  const { code, stdout } = await cli.stop();
  assert.equal(code, 1);
  assert.match(stdout, /Never asked for/);
});

Deno.test("serve --json stays up after bad requests, and then exits 1", async () => {
  using script = scriptFile("- Hello");
  await using cli = startCli([
    "serve",
    script.path,
    "--json",
    "--max-body-bytes=200",
    "--chunking=whole",
  ]);
  const { url, env } = JSON.parse((await cli.until(/.*\n/))[0]);
  assert.equal(env.OPENAI_BASE_URL, `${url}/v1`);
  assert.equal(await post(url, { ...question, messages: [] }), 400);
  assert.equal(await post(url, "x".repeat(300)), 413);
  assert.equal(
    await post(url, question, { authorization: "Bearer sk-secret" }),
    200,
  );
  const { code, stdout } = await cli.stop();
  const events = stdout.trim().split("\n").map((line) => JSON.parse(line));
  assert.equal(code, 1);
  assert.deepEqual([events[1].outcome, events[1].status], ["refused", 400]);
  assert.equal(events.at(-2).reply.parts[0].text, "Hello");
  assert.equal(events.at(-1).ok, false);
  assert.ok(events.at(-1).problem.includes(events[1].rule));
  assert.match(events.at(-1).problem, /exceeds the limit of 200/);
  assert.doesNotMatch(stdout, /sk-secret/);
});

Deno.test("serve logs why it refused a request", async () => {
  using script = scriptFile("[]");
  await using cli = startCli(["serve", script.path]);
  const [, url] = await cli.until(/^Listening on (.*)\n/);
  await post(url, { ...question, messages: [] });
  await (await fetch(`${url}/nowhere`)).text();
  const { stdout } = await cli.stop();
  assert.match(stdout, /^1\. POST .* -> 400 refused\n {3}! .*messages/m);
  assert.match(stdout, /^2\. GET \/nowhere -> 4\d\d refused\n {3}! .*route/m);
});

Deno.test("serve goes on when nobody reads its log", async () => {
  using script = scriptFile("[One, Two]");
  await using cli = startCli(["serve", script.path]);
  const [, url] = await cli.until(/^Listening on (.*)\n/);
  cli.child.stdout.destroy();
  assert.deepEqual([await post(url, question), await post(url, question)], [
    200,
    200,
  ]);
  assert.equal((await cli.stop()).code, 0);
});

Deno.test("serve exits 2 on a bad script, dialect, rule or port", async () => {
  using good = scriptFile("- Hello");
  using bad = scriptFile("- Hello\n- txet: Oops\n");
  using busy = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  await Promise.all([
    [[bad.path], /\.yaml", line 2: .*txet/],
    [[`${good.path}.absent`], /\.absent/],
    [[good.path, "--dialect=grok-ish"], /grok-ish/],
    [[good.path, "--disable-rule=no-such-rule"], /no-such-rule/],
    [[good.path, `--port=${busy.addr.port}`], /the port is in use/],
  ].map(async ([args, message]) => {
    await using cli = startCli(["serve", ...args]);
    await assert.rejects(cli.until(/Listening/));
    const { code, stderr } = await cli.done;
    assert.equal(code, 2);
    assert.match(stderr, message);
  }));
});
