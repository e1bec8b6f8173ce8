import assert from "node:assert/strict";
import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { openCassette, readCassette } from "@rehearse/kit/cassette";
import {
  closeError,
  post,
  record,
  replay,
  scratch,
  serve,
} from "../support/cassettes.ts";

const OLD = { WORKDIR: "/home/ann/shop", HOME: "/home/ann", TMPDIR: "/tmp" };
const NEW = { WORKDIR: "/srv/ci/build", HOME: "/var/ci", TMPDIR: "/scratch" };
const on = (day) => ({ now: () => new Date(`${day}T12:00:00Z`).getTime() });

/** Sends each body, and gives the answers. */
const asking = (...bodies) => async (fetch) => {
  const answers = [];
  for (const body of bodies) {
    answers.push(await (await post(fetch, body)).json());
  }
  return answers;
};

/** A cassette of `[request, response]` pairs, recorded with some variables. */
async function recorded(variables, ...pairs) {
  const file = scratch();
  const answers = pairs.map(([, answer = {}]) => answer);
  await record(
    file.path,
    () => Response.json(answers.shift()),
    asking(...pairs.map(([body]) => body)),
    { variables },
  );
  return {
    ...file,
    play: (variables, ...bodies) =>
      replay(file.path, asking(...bodies), { variables }),
    miss: async (variables, ...bodies) =>
      (await closeError(file.path, asking(...bodies), { variables })).message,
  };
}

Deno.test("a cassette notes the values that it has, and keeps its text", async () => {
  using tape = await recorded(OLD, [{ system: "In /home/ann/shop/src" }]);
  assert.match(
    tape.read(),
    /\nrun_variables:\n {2}WORKDIR: \/home\/ann\/shop\n$/,
  );
  const [{ requestBody }] = (await readCassette(tape.path)).http;
  assert.deepEqual(requestBody.content, { system: "In /home/ann/shop/src" });
  using plain = await recorded(OLD, [{ system: "Hello" }, { say: "/tmp/a" }]);
  assert.doesNotMatch(plain.read(), /run_variables/);
});

Deno.test("a noted folder may be edited to end in a separator", async () => {
  const ask = (folder) => ({ system: `In ${folder}/src` });
  using tape = await recorded(OLD, [ask(OLD.WORKDIR), ask(OLD.WORKDIR)]);
  const text = tape.read();
  const note = (folder) =>
    writeFileSync(tape.path, text.replace(/(?<=WORKDIR: ).*/, `"${folder}"`));
  for (const end of ["/", "//"]) {
    note(OLD.WORKDIR + end);
    assert.deepEqual(await tape.play(NEW, ask(NEW.WORKDIR)), [
      ask(NEW.WORKDIR),
    ]);
  }
  for (const nameless of ["//", "/a:/", "C://"]) {
    note(nameless);
    assert.match(await tape.miss(NEW, ask(NEW.WORKDIR)), /Cannot replay/);
  }
});

Deno.test("a value may be as long as a document", async () => {
  for (const unit of ["é ", "/a"]) {
    const [old, now] = ["x", "y"].map((end) => unit.repeat(20_000) + end);
    using tape = await recorded({ DOC: old }, [{ read: old }, { said: old }]);
    assert.deepEqual(await tape.play({ DOC: now }, { read: now }), [
      { said: now },
    ]);
  }
});

Deno.test("the working folder needs no option, under any of its names", async () => {
  using file = scratch();
  const [first, second, link] = ["a", "b", "link"].map((n) =>
    join(file.dir, n)
  );
  for (const folder of [first, second]) mkdirSync(folder);
  symlinkSync(second, link);
  const ask = (fetch) => asking({ cwd: process.cwd() })(fetch);
  const here = process.cwd();
  try {
    process.chdir(first);
    const answer = () => Response.json({ path: join(process.cwd(), "out") });
    await record(file.path, answer, ask);
    process.chdir(second);
    const expected = [{ path: join(realpathSync(second), "out") }];
    assert.deepEqual(await replay(file.path, ask), expected);
    const variables = { WORKDIR: `${link}/` };
    assert.deepEqual(await replay(file.path, ask, { variables }), expected);
    for (const variables of [false, { WORKDIR: false }]) {
      assert.equal(
        (await closeError(file.path, ask, { variables })).kind,
        "mismatch",
      );
    }
  } finally {
    process.chdir(here);
  }
});

Deno.test("folders match and come back in every written form", async () => {
  const forms = (dir, home) => ({
    plain: `cd ${dir} && ls ${home}/.config.`,
    nested: JSON.stringify({ deeper: JSON.stringify({ path: `${dir}/a` }) }),
    url: `file://${encodeURI(dir)}/a`,
    query: `?dir=${encodeURIComponent(dir)}`,
    dashed: `${home}/.agent/${dir.replace(/[^a-z0-9]/gi, "-")}/memory`,
    named: `${home}/.agent/tmp/${
      dir.split(/[\\/]/).at(-1).replace(/\W/g, "-").toLowerCase()
    }`,
    [`${dir}/key`]: [true, null, 1.5],
  });
  const before = forms(OLD.WORKDIR, OLD.HOME);
  using tape = await recorded(OLD, [before, { ...before, prose: "a shop" }]);
  for (
    const WORKDIR of [
      "/srv/b",
      '/a b/é"x',
      "C:\\Users\\bo\\app",
      `${OLD.WORKDIR}2`,
    ]
  ) {
    const after = forms(WORKDIR, NEW.HOME);
    const [answer] = await tape.play({ ...NEW, WORKDIR }, after);
    assert.deepEqual(answer, { ...after, prose: "a shop" });
  }
});

Deno.test("a changed prompt fails, and the message shows the change alone", async () => {
  const ask = (dir, verb) => ({ a: `In ${dir}`, b: `In ${dir}, ${verb} it` });
  using tape = await recorded(OLD, [ask(OLD.WORKDIR, "read")]);
  const message = await tape.miss(NEW, ask(NEW.WORKDIR, "burn"));
  assert.match(
    message,
    /b\n +recorded: "In \/srv\/ci\/build, read it"\n.*burn it"\nIf/,
  );
  assert.match(await tape.miss(NEW, ask("/else/where", "read")), /differs/);
  assert.match(
    await tape.miss(NEW, { ...ask(NEW.WORKDIR, "read"), c: 1 }),
    /\n {2}c\n/,
  );
});

Deno.test("a folder cannot be the old one and the new one", async () => {
  const [then, now] = [OLD.WORKDIR, NEW.WORKDIR];
  using tape = await recorded(OLD, [[then, `${then}/a`]], [[then]]);
  const both = /variable WORKDIR, which has the recorded value in one place/;
  assert.match(await tape.miss(NEW, [now, `${then}/a`]), both);
  assert.match(await tape.miss(NEW, [now, `${now}/a`], [then]), both);
  assert.match(await tape.miss(NEW, [then, `${then}/a`], [now]), both);
});

Deno.test("an exact match comes first, and its response is as recorded", async () => {
  const answer = { path: "/home/ann/shop/a" };
  using tape = await recorded(OLD, [[OLD.WORKDIR], answer]);
  assert.deepEqual(await tape.play(NEW, [OLD.WORKDIR]), [answer]);
  const variables = { N: { pattern: "\\d+", paired: false } };
  using two = await recorded(variables, [["1"], "one"], [["2"], "two"]);
  assert.deepEqual(await two.play(variables, ["2"], ["3"]), ["two", "one"]);
});

Deno.test("a response never names the old folder, though no request showed the new", async () => {
  using tape = await recorded(OLD, [["Write"], [
    "/home/ann/shop/a",
    "/home/ann2/shop",
  ]]);
  assert.deepEqual(await tape.play(NEW, ["Write"]), [[
    "/srv/ci/build/a",
    "/home/ann2/shop",
  ]]);
  assert.deepEqual(await tape.play({ WORKDIR: "/" }, ["Write"]), [[
    "/a",
    "/home/ann2/shop",
  ]]);
});

Deno.test("a short folder may also be content, and the root is no variable", async () => {
  const ask = (home) => ({
    agent: "/root",
    config: `${home}/.rc`,
    fixed: "/root/x",
  });
  const others = ["/root/x", "/rootfs", "/var/root", "/root.old"];
  using tape = await recorded({ HOME: "/root" }, [ask("/root"), [
    "/root/.rc",
    ...others,
  ]]);
  assert.deepEqual(await tape.play(NEW, ask("/var/ci")), [[
    "/var/ci/.rc",
    ...others,
  ]]);
  using root = await recorded({ HOME: "/" }, [["/ or /a"]]);
  assert.doesNotMatch(root.read(), /HOME/);
});

Deno.test("a temporary folder that the model thought of stays as it is", async () => {
  using tape = await recorded(OLD, [["Write"], "/tmp/a"], [
    ["Wrote /tmp/a"],
    "/tmp/b",
  ]);
  assert.deepEqual(await tape.play(NEW, ["Write"], ["Wrote /tmp/a"]), [
    "/tmp/a",
    "/tmp/b",
  ]);
});

Deno.test("two variables that had one value may part", async () => {
  const one = "/home/ann";
  const ask = (dir, home) => [`${dir}/src`, `${home}/.rc`];
  using tape = await recorded({ WORKDIR: one, HOME: one }, [
    ask(one, one),
    ask(one, one),
  ]);
  for (
    const [WORKDIR, HOME] of [["/a/b", "/c/d"], [one, "/c/d"], ["/a/b", one]]
  ) {
    const sent = ask(WORKDIR, HOME);
    assert.deepEqual(await tape.play({ WORKDIR, HOME }, sent), [sent]);
  }
});

Deno.test("the date matches in each form, and may also be content", async () => {
  const written = (day) => {
    const date = new Date(`${day}T12:00:00`);
    return [
      day,
      date.toDateString(),
      date.toUTCString().slice(0, 16),
      ...["en-US", "en-GB", "de"].map((l) => date.toLocaleDateString(l)),
      ...["full", "long", "medium"].flatMap((dateStyle) =>
        ["en-US", "en-GB"].map((l) => date.toLocaleDateString(l, { dateStyle }))
      ),
    ];
  };
  using file = scratch();
  const ask = (day) => asking([written(day), "due 2026/12/31"]);
  const answer = (day) => [written(day), "due 2026/12/31"];
  const then = "2026-12-31";
  await record(file.path, () => Response.json(answer(then)), ask(then), {
    clock: on(then),
  });
  for (const day of [then, "2027-03-04"]) {
    assert.deepEqual(await replay(file.path, ask(day), { clock: on(day) }), [
      answer(day),
    ]);
  }
  const variables = { DATE: "2027-03-04" };
  await replay(file.path, ask("2027-03-04"), { variables });
  await closeError(file.path, ask("2027-03-05"), { variables });
});

Deno.test("a date that a request keeps is left alone in responses", async () => {
  const ask = (day) => [`Today is ${day}`, "What is due on 2026-12-31?"];
  using tape = await recorded({ DATE: "2026-12-31" }, [
    ask("2026-12-31"),
    "2026-12-31: rent",
  ]);
  assert.deepEqual(await tape.play({ DATE: "2027-01-02" }, ask("2027-01-02")), [
    "2026-12-31: rent",
  ]);
});

Deno.test("a folder moves beside a date that has not, in a long response too", async () => {
  const DATE = "2026-12-31";
  const long = (dir) => [dir, "x".repeat(2 ** 21)];
  using tape = await recorded({ ...OLD, DATE }, [
    [`${DATE} /home/ann`],
    long(OLD.WORKDIR),
  ]);
  assert.deepEqual(await tape.play({ ...NEW, DATE }, [`${DATE} /var/ci`]), [
    long(NEW.WORKDIR),
  ]);
});

Deno.test("the test's own ports pair up, and no other port does", async () => {
  using file = scratch();
  const ask = (a, b) => async (fetch) =>
    (await post(fetch, [a, b, a], {}, `${a}/v1`)).json();
  {
    await using a = await serve(() => {});
    await using b = await serve(() => {});
    await record(
      file.path,
      () => Response.json(`${b.url}/x`),
      ask(a.url, b.url),
    );
  }
  await using c = await serve(() => {});
  await using d = await serve(() => {});
  assert.equal(await replay(file.path, ask(c.url, d.url)), `${d.url}/x`);
  assert.match(
    (await closeError(file.path, ask(c.url, c.url))).message,
    /PORT, which does not pair/,
  );
  await closeError(file.path, ask(c.url, "http://127.0.0.1:99999"));
  const given = ask("http://127.0.0.1:7", "http://127.0.0.1:8");
  await closeError(file.path, given);
  await replay(file.path, given, { variables: { PORT: [7, 8] } });
});

Deno.test("a given value matches as a word, a number or a part of the URL", async () => {
  using file = scratch();
  const ask = (RUN) => async (fetch) => {
    const url = `https://api.example.com/runs/${RUN}`;
    const response = await post(fetch, { run: RUN, also: 48151 }, {}, url);
    return [response.headers.get("content-type"), await response.json()];
  };
  const answer = (
    run,
  ) => [`application/json; run=${run}`, {
    run,
    share: 0.4815,
    text: `run_${run}`,
  }];
  const [type, body] = answer(4815);
  await record(
    file.path,
    () => Response.json(body, { headers: { "content-type": type } }),
    ask(4815),
    { variables: { RUN: 4815 } },
  );
  assert.deepEqual(
    await replay(file.path, ask(16), { variables: { RUN: 16 } }),
    answer(16),
  );
});

Deno.test("ids of a pattern pair up over the test, and are echoed", async () => {
  const variables = { JOB: /job-([a-f\d]{6})/ };
  using tape = await recorded(
    variables,
    [["job-aaaaa1", "job-bbbbb2"], ["bbbbb2 ran", "xbbbbb2"]],
    [["job-aaaaa1"]],
  );
  const first = ["job-ccccc3", "job-ddddd4"];
  const [echo] = await tape.play(variables, first, ["job-ccccc3"]);
  assert.deepEqual(echo, ["ddddd4 ran", "xbbbbb2"]);
  const unpaired = /variable JOB, which does not pair up/;
  assert.match(await tape.miss(variables, first, ["job-ddddd4"]), unpaired);
  assert.match(await tape.miss(variables, [first[0], first[0]]), unpaired);
});

Deno.test("an id that a response gave cannot vary, whatever pattern fits it", async () => {
  const result = (id) => ({
    contents: [{ parts: [{ functionResponse: { id } }] }],
  });
  using tape = await recorded({}, [{}, { id: "providerMadeId01" }], [
    result("providerMadeId01"),
  ]);
  assert.match(
    await tape.miss({}, {}, result("clientMadeUpId02")),
    /came from a response/,
  );
});

Deno.test("a pattern keeps to its path, and never swallows words", async () => {
  const variables = {
    TIME: { pattern: "at (.*)", path: "log[*]", paired: false },
  };
  const ask = (log, other = "at 1") => ({ log: [`at ${log}`], other });
  using tape = await recorded(variables, [ask("Thu Dec 31 05:00 UTC, do it")]);
  await tape.play(variables, ask("Fri Jan 1 06:10 UTC, do it"));
  await tape.miss(variables, ask("Fri Jan 1 06:10 UTC, undo it"));
  await tape.miss(variables, ask("Thu Dec 31 05:00 UTC, do it", "at 2"));
});

Deno.test("what Codex makes up needs no option, and its results still count", async () => {
  const ask = (n, output) => ({
    prompt_cache_key: `0${n}a2caa2-6e19-7ec3-8e3a-d3ee943352ba`,
    client_metadata: { turn: n },
    input: [{
      id: `msg_0${n}a2caa2-6ecf-70b3-b92a-1b3667face15`,
      internal_chat_message_metadata_passthrough: {
        turn_id: `0${n}a2cab0-59c8-7063-a469-bde2f9c336bb`,
        create_time: 1798696884.846252 + n,
      },
      output: `Chunk ID: f824d${n}\nWall time: 0.${n} seconds\n${output}`,
    }, {
      output: [{
        text: `{"chunk_id":"a824d${n}","wall_time_seconds":${n}e-6}`,
      }],
    }],
  });
  using file = scratch();
  const send = (...args) => (fetch) =>
    post(fetch, ask(...args), {}, "https://api.openai.com/v1/responses").then((
      r,
    ) => r.text());
  await record(file.path, () => Response.json({}), send(1, "zebra"));
  await replay(file.path, send(2, "zebra"));
  assert.match(
    (await closeError(file.path, send(2, "horse"))).message,
    /horse/,
  );
});

Deno.test("a secret is not noted, and variables match beside its mask", async () => {
  using file = scratch();
  const ask = (dir, secret) =>
    asking([`${dir} uses ${secret}.`, `${dir} ${secret}`]);
  const secret = "hunter2-hunter2";
  await record(file.path, () => Response.json({}), ask(OLD.WORKDIR, secret), {
    variables: { ...OLD, LOGIN: secret },
    redact: { secrets: [secret] },
  });
  assert.doesNotMatch(file.read(), /hunter2|LOGIN/);
  await replay(file.path, ask(NEW.WORKDIR, "another"), { variables: NEW });
  await closeError(file.path, ask(NEW.WORKDIR, "two words"), {
    variables: NEW,
  });
});

Deno.test("adding to a cassette keeps its values, and recording again only its patterns", async () => {
  using tape = await recorded(OLD, [[OLD.WORKDIR, 1]]);
  tape.write(`${tape.read()}  JOB: { pattern: "job-\\\\d+" }\n`);
  const again = (mode, variables, ...bodies) =>
    record(tape.path, () => Response.json({}), asking(...bodies), {
      mode,
      variables,
    });
  await again("new_episodes", NEW, [NEW.WORKDIR, 1], [NEW.WORKDIR, "job-1"]);
  assert.equal((await readCassette(tape.path)).http.length, 2);
  await tape.play({ WORKDIR: "/c/d" }, ["/c/d", 1], ["/c/d", "job-2"]);
  await again("all", NEW, ["job-1"]);
  assert.doesNotMatch(tape.read(), /WORKDIR/);
  await tape.play({}, ["job-3"]);
});

Deno.test("wrong variables are refused by name, in options and in a file", async () => {
  using file = scratch();
  for (
    const [variables, message] of [
      [{ WORKDIR: "src" }, /variables.WORKDIR must be an absolute path/],
      [{ DATE: "2026-02-30" }, /variables.DATE must be a date such as/],
      [{ A: "" }, /variables.A must not be empty/],
      [
        { A: { pattern: "(" } },
        /A.pattern is not a regular expression: Unterminated/,
      ],
      [{ A: { pattern: "a", path: "a[" } }, /A.path is not like/],
      [{ A: { patern: "a" } }, /did you mean "pattern"/],
      [{ "a b": "c" }, /must be a name/],
    ]
  ) await assert.rejects(openCassette(file.path, { variables }), message);
  file.write("interactions: []\nrun_variables:\n  A: { pattern: '(' }\n");
  await assert.rejects(
    openCassette(file.path),
    /line 3: run_variables.A.pattern is not/s,
  );
});
