import assert from "node:assert/strict";
import {
  closeError,
  json,
  post,
  record,
  replay,
  scratch,
} from "../support/cassettes.ts";

const send = (body) => async (fetch) => (await post(fetch, body)).json();
const A = "3f2b8c1e-7d4a-4b9e-8c21-5a6d7e8f9a0b";
const B = "3f91d2aa-0c3b-4e5f-9a87-1b2c3d4e5f60";

/** The message of a miss, and the option that it gives to paste. */
async function advice(file, recorded, live, options) {
  file.holding([json(recorded), json("ok")]);
  const { message } = await closeError(file.path, send(live), options);
  const [, line] = /^ {2}(variables: .*)$/m.exec(message) ?? [];
  return { message, ...line && new Function(`return { ${line} }`)() };
}

for (
  const [what, write, values, names] of [
    ["a time", (v) => `It is now ${v}Z.`, [
      "2026-01-02T03:04:05.678",
      "2027-11-12T13:14:15",
      "2028-01-01T00:00:00.1",
    ], ["NOW_TIME"]],
    ["a time of day", (v) => `[${v}] started`, [
      "9:04:05 AM",
      "11:14:15 PM",
      "1:00:00 AM",
    ], ["AT_TIME"]],
    ["a time as a number", (sentAt) => ({ sentAt }), [
      1767225600000,
      1767225600123,
      1867225600999,
    ], ["SENT_AT_TIME"]],
    ["a duration", (v) => `3 passed in ${v}s`, ["0.12", "0.3", "12"], [
      "DURATION",
    ]],
    ["a UUID", (id) => ({ items: [{ request_id: id }], "a b": id }), [
      A,
      B,
      A.replace("3f", "00"),
    ], ["A_B_ID", "REQUEST_ID"]],
    ["a random id", (v) => `Started job_${v}_main now`, [
      "8f3a21c9",
      "12d4e5f6",
      "abcdefab",
    ], ["STARTED_ID"]],
    ["a process", (v) => `running, pid ${v}`, ["812", "81234", "7"], [
      "PID_ID",
    ]],
    [
      "a port",
      (v) => `GET http://localhost:${v}/a`,
      ["41234", "40001", "3000"],
      ["LOCALHOST_LOCAL_PORT"],
    ],
    ["a temporary folder", (v) => `In /tmp/job-${v}/a, see /tmp/job-${v}.`, [
      "Ca7M81",
      "CidifT",
      "zzzzzz",
    ], ["TEMP_FOLDER"]],
    ["Python's temporary folder", (v) => `In /tmp/tmp${v}/a`, [
      "ab3cd4ef",
      "q1w2e3r4",
      "x_y_z_12",
    ], ["TEMP_FOLDER"]],
  ]
) {
  Deno.test(`a miss at ${what} gives the line that mends it, and no more`, async () => {
    using file = scratch();
    const [first, second, third] = values.map((value) => ({
      ask: "Read",
      at: write(value),
    }));
    const { variables, message } = await advice(file, first, second);
    assert.deepEqual(Object.keys(variables ?? {}), names, message);
    for (const body of [second, third]) {
      assert.equal(await replay(file.path, send(body), { variables }), "ok");
    }
    await closeError(file.path, send({ ...third, ask: "Burn" }), { variables });
  });
}

Deno.test("no line is given for words, numbers, versions or a request that differs in more", async () => {
  using file = scratch();
  for (
    const [recorded, live] of [
      ["Answer briefly", "Answer in full"],
      ["Use camelCase", "Use PascalCase"],
      ["Refund order 123456", "Refund order 123457"],
      ["Add 2 and 2", "Add 2 and 3"],
      ["Read src/first.ts", "Read src/other.ts"],
      ["Read /tmp/report", "Read /tmp/secret"],
      ["Due 2020-01-02", "Due 2020-01-03"],
      [{ model: "a-1b2c3d4e" }, { model: "a-4d3c2b1a" }],
      [`${A}: read it`, `${B}: burn it`],
      [[A], [B, 1]],
      [[A, A], [B, B.replace("3f", "00")]],
    ]
  ) {
    const { message } = await advice(file, [recorded], [live]);
    assert.doesNotMatch(message, /variables\b/);
  }
});

Deno.test("a line's names are new ones, to be merged with those given", async () => {
  using file = scratch();
  const given = { variables: { ID: "other" } };
  const { message, variables } = await advice(file, [A], [B], given);
  assert.deepEqual(Object.keys(variables), ["ID_2"]);
  assert.match(message, /merged with what variables has: ID/);
});

Deno.test("an id that a response was given matches wherever it is quoted", async () => {
  using file = scratch();
  file.holding([json([`job ${A}`]), json(`Done: ${A}`)], [
    json([`Done: ${A}`]),
    json("ok"),
  ]);
  const run = async (fetch) => send([await send([`job ${B}`])(fetch)])(fetch);
  const variables = { JOB: /job (\S+)/ };
  assert.equal(await replay(file.path, run, { variables }), "ok");
});

Deno.test("a file that notes nothing is told what its folder and date were", async () => {
  using file = scratch();
  const ask = (dir, day) => send([`In ${dir}/src, on ${day}`]);
  const clock = { now: () => Date.parse("2026-03-04T12:00:00Z") };
  const answer = () => Response.json("/home/ann/shop/a");
  await record(file.path, answer, ask("/home/ann/shop", "March 4, 2026"), {
    clock,
    variables: false,
  });
  const options = {
    variables: { WORKDIR: "/home/bo/app", DATE: "2027-05-06" },
  };
  const today = ask("/home/bo/app", "May 6, 2027");
  const { message } = await closeError(file.path, today, options);
  file.write(file.read() + /run_variables: .*/.exec(message)[0]);
  assert.equal(await replay(file.path, today, options), "/home/bo/app/a");
});

Deno.test("a file that notes its folder is not told that another was it", async () => {
  using file = scratch();
  const ask = (dir, doomed) => send([`In ${dir}`, `Delete ${doomed}/cache`]);
  await record(file.path, () => Response.json(1), ask("/a/b", "/srv/data"), {
    variables: { WORKDIR: "/a/b" },
  });
  const { message } = await closeError(file.path, ask("/c/d", "/c/d"), {
    variables: { WORKDIR: "/c/d" },
  });
  assert.doesNotMatch(message, /variables\b/);
});

Deno.test("a line for one time lets no other time differ", async () => {
  using file = scratch();
  for (
    const [write, other] of [
      [(time) => `Log:\n${time}\n`, "Meet at 15:00:00"],
      [(time) => `Run 3 at ${time}.`, "Meet at 15:00"],
      [(time) => `Run 3 at ${time}.`, "See that 15:00:00"],
    ]
  ) {
    const ask = (time, text) => [`${write(time)} ${text}`];
    const { variables } = await advice(
      file,
      ask("10:01:02", other),
      ask("11:03:04", other),
    );
    await replay(file.path, send(ask("12:05:06", other)), { variables });
    const changed = ask("12:05:06", other.replace("15", "16"));
    await closeError(file.path, send(changed), { variables });
  }
});

Deno.test("a miss names a variable that the recording has and the run does not", async () => {
  using file = scratch();
  const variables = { REPO: "/srv/a" };
  await record(file.path, () => Response.json(1), send(["/srv/a"]), {
    variables,
  });
  const { message } = await closeError(file.path, send(["/srv/b"]));
  assert.match(message, /gives no value:\n {2}variables: \{ REPO: … \}/);
});
