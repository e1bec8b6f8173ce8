import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { runCli } from "../support/cli.ts";
import { sharedPath, sharedTest } from "../support/shared.ts";
import { answered, ask, CHAT, folder, http, toolLoop } from "./traffic.ts";

Deno.test("show, drift and cost report a bad file and go on", async () => {
  using files = folder();
  files.write("a: [");
  files.write(await toolLoop());
  for (
    const [name, good] of [["show", /It is hot/], [
      "drift",
      /^0 findings in 2 interactions of 1 cassette\n$/,
    ], ["cost", /2 +40 +10 +\$0.000200 +total\n$/]]
  ) {
    const { code, stdout, stderr } = await runCli([name, files.dir]);
    assert.match(stdout, good);
    assert.match(stderr, /^Cannot read cassette ".*1.yaml", line 1: .*\n$/);
    assert.equal(code, 1);
  }
});

Deno.test("show prints JSON, whole parts or a page", async () => {
  using files = folder();
  const path = files.write(await toolLoop({ answer: "x".repeat(3000) }));
  files.write(await toolLoop());
  const out = `${files.dir}/out/page.html`;
  const runs = await Promise.all(
    [[path, "--json"], [path, "--full"], [path, "--html"], [
      files.dir,
      "--out",
      out,
    ]].map((args) => runCli(["show", ...args])),
  );
  const [json, full, html] = runs.map(({ stdout }) => stdout);
  assert.deepEqual(runs.map(({ code }) => code), [0, 0, 0, 0]);
  assert.equal(JSON.parse(json).cassettes[0].usage.inputTokens, 40);
  assert.match(full, /x{3000}/);
  assert.match(html, /^<!doctype html>[^]*<\/html>\n$/);
  assert.match(readFileSync(out, "utf8"), /<title>2 cassettes[^]*<nav>/);
});

Deno.test("diff exits by whether the conversations differ", async () => {
  using files = folder();
  const [a, b] = [files.write(await toolLoop()), files.write([])];
  const [same, other] = await Promise.all([
    runCli(["diff", a, a]),
    runCli(["diff", a, b, "--json"]),
  ]);
  assert.deepEqual([same.code, same.stdout], [
    0,
    "The conversation is the same\n",
  ]);
  assert.deepEqual([other.code, JSON.parse(other.stdout).same], [1, false]);
});

Deno.test("drift lists findings, and cost what it cannot price", async () => {
  using files = folder();
  const refused = (message) =>
    http(CHAT, ask("Hi"), { error: { message } }, { status: 400 });
  files.write([
    refused("Too polite"),
    refused("Too polite"),
    refused("Invalid model"),
    http("https://example.com/"),
    await answered(CHAT, ask("Hi", { model: "nonesuch" }), "Hello"),
    await answered(CHAT, ask("Hi", { stream: true }), "Hello"),
  ]);
  files.write([
    await answered(
      "http://gateway.test/v1/chat/completions",
      ask("Hi"),
      "Hello",
    ),
  ]);
  const [drift, cost, byModel] = await Promise.all(
    [["drift"], ["cost"], ["cost", "--by-model"]].map((args) =>
      runCli([...args, files.dir])
    ),
  );
  assert.match(
    drift.stdout,
    /^openai-chat \(openai\): missed refusal: 400 Too polite\n.*#1 and 1 more\nRefusals .*: 1 .*\nNot checked.* example.com \(1\)\n1 finding /,
  );
  assert.match(
    cost.stdout,
    /unknown .*1.yaml\n.*\n.*>\$0.000100 +total\n\nUnknown model: nonesuch .*\nNo token counts: gpt-4o.*\nUnknown host/,
  );
  assert.match(byModel.stdout, /unknown +nonesuch \(openai\)/);
  assert.deepEqual([drift.code, cost.code], [1, 0]);
});

Deno.test("misuse exits with 2, and overwrites no cassette", async () => {
  using files = folder();
  using empty = folder();
  const [path, bad] = [files.write([]), files.write("a: [")];
  await Promise.all([
    [["show", path, "--html", "--json"], /choose one/],
    [["show", path, "--out", path], /--out must end in .html/],
    [["show", bad], /2.yaml", line 1/],
    [["drift", empty.dir], /Cannot find a cassette in/],
    [["diff", path], /Expected two cassettes, but got 1/],
    [["diff", ...Array(7).fill(path)], /but got 7/],
    [["diff", "--textconv", path, path], /one file with --textconv/],
  ].map(async ([args, message]) => {
    const { code, stderr } = await runCli(args);
    assert.match(stderr, message);
    assert.equal(code, 2);
  }));
});

sharedTest(
  "show and cost read all of the corpus but its broken files",
  async () => {
    for (const args of [["show", "--html"], ["cost"]]) {
      const { stdout, stderr } = await runCli([...args, sharedPath("corpus")]);
      assert.ok(stdout.split(".yaml").length > 750);
      const unread = stderr.trim().split("\n").filter((line) =>
        !/\/invalid\/|", line \d+: deficient indentation/.test(line)
      );
      assert.deepEqual(unread, []);
    }
  },
);
