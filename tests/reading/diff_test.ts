import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { diffCassettes, readConversation } from "@rehearse/kit/cassette";
import { root } from "../../scripts/project.ts";
import {
  answered,
  ask,
  askClaude,
  CHAT,
  everywhere,
  folder,
  http,
  KEY,
  MESSAGES,
  RESPONSES,
  toolLoop,
  transcript,
  user,
} from "./traffic.ts";

async function diff(before, after) {
  using files = folder();
  return await diffCassettes(
    files.write(await before),
    files.write(await after),
  );
}

async function changed(before, after) {
  const { changes } = await diff(before, after);
  return changes.flatMap(({ lines }) => lines).filter((line) =>
    line[0] !== " "
  );
}

Deno.test("diff ignores ids, key order, token counts and chunking", async () => {
  const again = toolLoop({
    id: "call_2",
    args: '{ "days": 1, "city": "Madrid" }',
    inputTokens: 21,
    stream: true,
  });
  assert.deepEqual(await diff(toolLoop(), again), {
    same: true,
    changes: [],
    text: "",
  });
  const blocks = (...texts) =>
    answered(
      MESSAGES,
      askClaude("Q"),
      texts.map((text) => ({ type: "text", text })),
    );
  assert.deepEqual(
    await changed([await blocks("ab")], [await blocks("a", "b")]),
    [],
  );
});

Deno.test("diff shows each change to a conversation once", async () => {
  for (
    const [change, before, after] of [
      [{ result: "32 C" }, "31 C", "32 C"],
      [{ answer: "It is cold." }, "hot", "cold"],
      [{ args: '{"city":"Paris"}' }, "Madrid", "Paris"],
      [{ description: "Forecasts" }, "The weather", "Forecasts"],
      [{ temperature: 1 }, "temperature=0", "temperature=1"],
    ]
  ) {
    const lines = await changed(toolLoop(), toolLoop(change));
    assert.equal(lines.length, 2, lines.join("\n"));
    assert.match(lines[0], new RegExp(`^-.*${before}`));
    assert.match(lines[1], new RegExp(`^\\+.*${after}`));
  }
  const { text } = await diff(toolLoop(), toolLoop({ result: "32 C" }));
  assert.match(
    text,
    /^--- .*1.yaml\n\+\+\+ .*2.yaml\n@@ -6,5 \+6,5 @@ # gpt-4o \(openai-chat, openai\) -> 200\n/,
  );
});

Deno.test("diff sees history that is dropped or put in another order", async () => {
  const first = await answered(CHAT, ask("Q"), "A");
  const [q, a] = [user("Q"), { role: "assistant", content: "A" }];
  const next = async (...history) => [
    first,
    await answered(
      CHAT,
      ask("", { messages: [...history, user("More")] }),
      "B",
    ),
  ];
  assert.equal((await diff(next(q, a), next(q))).same, false);
  assert.equal((await diff(next(q, a), next(a, q))).same, false);
});

Deno.test("diff sees another image, a time in a tool's arguments and the end of a long text", async () => {
  const asked = async (content) => [await answered(CHAT, ask(content), "ok")];
  const image = (data) =>
    asked([{
      type: "image_url",
      image_url: { url: `data:image/png;base64,${data}` },
    }]);
  assert.match(
    (await changed(image("AAAA"), image("AAAB")))[1],
    /3 bytes, checksum/,
  );
  const at = (hour) =>
    toolLoop({ args: `{"start_at":"2026-01-01T${hour}:00:00Z"}` });
  assert.equal((await changed(at(10), at(11))).length, 2);
  const long = (end) => asked("x".repeat(5000) + end);
  assert.equal((await changed(long("a"), long("b"))).length, 2);
  const hidden = await changed(everywhere("one"), everywhere("two"));
  for (const part of ["[opaque]", "[native]", "[reasoning]", "[media"]) {
    assert.ok(hidden.some((line) => line.includes(part)), part);
  }
});

Deno.test("diff ignores what providers mint in other traffic, and nothing else", async () => {
  const traffic = (n, name = "gpt-4o", size = 5) => [
    http(`https://example.com/files/abcdefghijk${"lm"[n]}`, undefined, {
      id: `${n}a1b2c3d4e5f`,
      created_at: n,
      signature: `s${n}`,
      size,
      data: [{ id: name, note: `At 2026-01-0${n + 1}T10:00:00Z`, ok: true }],
    }),
    http(CHAT, ask("Q"), {
      error: {
        message:
          `invalid_configuration: req_${n}A1b2C3d4E5f6 ${crypto.randomUUID()}`,
      },
    }, { status: 500 }),
  ];
  assert.deepEqual(await changed(traffic(0), traffic(1)), []);
  assert.equal((await changed(traffic(0), traffic(1, "gpt-5"))).length, 2);
  assert.equal((await changed(traffic(0), traffic(1, "gpt-4o", 6))).length, 2);
  assert.match(
    (await diff([], traffic(0))).text,
    /invalid_configuration: req_<id> <id>/,
  );
  assert.deepEqual(await changed(transcript(1), transcript(2)), []);
  assert.match(
    (await diff(transcript(1), transcript(2, "4"))).text,
    /"arguments":\{"id":7\}[^]*\n\+.*"text":"4"/,
  );
});

Deno.test("diff replaces everything where the changes are too many to align", async () => {
  const lines = (
    word,
  ) => [
    http(
      "https://example.com/",
      Array.from({ length: 1200 }, (_, i) => word + i).join("\n"),
    ),
  ];
  const { changes } = await diff(lines("a"), lines("b"));
  assert.deepEqual(changes.map(({ range }) => range), [
    "@@ -1,1201 +1,1201 @@",
  ]);
});

Deno.test("git uses diff as a driver and as a text converter", async () => {
  using files = folder();
  const env = {
    ...Deno.env.toObject(),
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_CONFIG_NOSYSTEM: "1",
  };
  const options = { cwd: files.dir, env, encoding: "utf8" };
  const git = (...args) =>
    execFileSync("git", [
      "-c",
      "user.name=test",
      "-c",
      "user.email=test@example.com",
      ...args,
    ], options);
  const rehearse =
    `'${Deno.execPath()}' run -qRES '--config=${root}deno.json' '${root}cli/main.ts' diff`;
  const driver = ["-c", `diff.rehearse.command=${rehearse} --`];
  git("init", "-qb", "main");
  files.write("*.yaml diff=rehearse\n", ".gitattributes");
  files.write(await toolLoop(), "-changed.yaml");
  files.write(await toolLoop({ answer: "Warm." }), "moved.yaml");
  files.write(transcript(), "removed.yaml");
  git("add", ".");
  git("commit", "-qm", "Record");

  files.write(await toolLoop({ result: "32 C", id: "b" }), "-changed.yaml");
  files.write("interactions: [", "broken.yaml");
  git("rm", "-q", "moved.yaml", "removed.yaml");
  files.write(await toolLoop({ answer: "Warm.", id: "c" }), "new name.yaml");
  git("add", ".");
  const text = git(...driver, "diff", "--cached", "-M");
  assert.match(
    text,
    /--- a\/-changed.yaml\n[^]*\n-tool +weather -> 31 C\n\+tool +weather -> 32 C\n/,
  );
  assert.match(text, /b\/broken.yaml\nCannot read cassette/);
  assert.match(
    text,
    /a\/moved.yaml b\/new name.yaml\nThe conversation is the same/,
  );
  assert.match(text, /\+\+\+ \/dev\/null\n.*\n-# tools\/call/);

  git("commit", "-qm", "Record again");
  const converted = git(
    "-c",
    `diff.rehearse.textconv=${rehearse} --textconv --`,
    "show",
    "--format=",
    "--",
    "-changed.yaml",
  );
  assert.deepEqual(converted.match(/^[-+]\w.*/gm), [
    "-tool       weather -> 31 C",
    "+tool       weather -> 32 C",
  ]);

  git("switch", "-qc", "other", "HEAD~");
  files.write(await toolLoop({ result: "33 C" }), "-changed.yaml");
  git("commit", "-qam", "Record elsewhere");
  spawnSync("git", [
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.com",
    "merge",
    "main",
  ], options);
  assert.match(
    git(...driver, "diff", "--cached", "--", "-changed.yaml"),
    /Unmerged path -changed.yaml/,
  );
});

Deno.test("diff sees the request fields that only one provider has", async () => {
  const claude = async (block = {}, more = {}) => [
    await answered(
      MESSAGES,
      askClaude([{ type: "text", text: "Q", ...block }], more),
      "A",
    ),
  ];
  assert.deepEqual(
    await changed(claude(), claude({ cache_control: { type: "ephemeral" } })),
    ['+           messages[0].content[0].cache_control={"type":"ephemeral"}'],
  );
  const responses = async (more) => [
    await answered(RESPONSES, { model: "gpt-5", input: "Q", ...more }, "A"),
  ];
  for (
    const [before, after] of [
      [{ store: true }, { store: false }],
      [{ metadata: { name: "a" } }, { metadata: { name: "b" } }],
      [{ text: { verbosity: "low" } }, { text: { verbosity: "high" } }],
      [{ reasoning: { summary: "auto" } }, {
        reasoning: { summary: "detailed" },
      }],
      [{ input: "Q" }, { input: "Q\n" }],
    ]
  ) {
    assert.equal(
      (await changed(responses(before), responses(after))).length,
      2,
    );
  }
  const minted = (n) => ({
    previous_response_id: `resp_${n}A1b2C3d4E5f6`,
    tools: [{ type: "file_search", vector_store_ids: [`vs_${n}A1b2C3d4E5f6`] }],
  });
  assert.deepEqual(
    await changed(
      responses(minted(1)),
      responses({ ...minted(2), user: null, include: [] }),
    ),
    [],
  );
});

Deno.test("diff prints no key from a method, a date or a parser's message", async () => {
  const odd = {
    interactions: [{
      ...http(CHAT, "a", "b", {}, { method: KEY }),
      recorded_at: KEY,
    }],
    grpc_interactions: [{
      request: { method: `/a/${KEY}` },
      response: { status_code: 0 },
    }],
  };
  using files = folder();
  assert.doesNotMatch((await diff([], odd)).text, /A1b2/i);
  assert.doesNotMatch(
    JSON.stringify(await readConversation(files.write(odd))),
    /A1b2/i,
  );
  await assert.rejects(
    diff([], `interactions: !${KEY} a`),
    ({ message }) => /line 1/.test(message) && !message.includes(KEY),
  );
});
