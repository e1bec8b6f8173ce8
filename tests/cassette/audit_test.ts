import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import zlib from "node:zlib";
import { auditCassettes } from "@rehearse/kit/cassette";
import { root } from "../../scripts/project.ts";
import { encodeFrame } from "../../protocols/framing/event_stream.ts";
import {
  API,
  json,
  post,
  record,
  replay,
  scratch,
  text,
} from "../support/cassettes.ts";

// Joined here, so that no scanner takes this file for a leak.
const TAIL = "Zq7Lm2Xw9Rb4Nc6Vd8Kf1Hg3Jt5Py0Sa";
const KEY = ["sk", "proj", TAIL].join("-");
const encode = (value, coding) => Buffer.from(value).toString(coding);
const binary = (...pieces) => ({
  body: {
    type: "binary",
    content: Buffer.concat(pieces.map((p) => Buffer.from(p))).toString("hex"),
  },
});
const sse = (...deltas) =>
  text(
    deltas.map((delta) => `data: ${JSON.stringify({ delta })}\n\n`).join(""),
  );
const form = (header, content, end = "--b--\r\n") =>
  text(
    `--b\r\nContent-Disposition: form-data; ${header}\r\n\r\n${content}\r\n${end}`,
  );
const rules = ({ findings }) => findings.map(({ rule }) => rule);
const places = (findings) =>
  findings.map(({ path, line, rule }) => `${basename(path)}:${line} ${rule}`);

const CLEAN = `# Written by hand.
interactions:
- request: {method: post, uri: "${API}?api_key=%5BFILTERED%5D"}
  response:
    status: 200
    headers: {Content-Type: application/json, x-request-id: [abc], x-none: null}
    body:
      type: json
      content:
        access_token: REDACTED
        password: <your password>
        max_tokens: 1.0
        schema: {password: string}
        note: |
          # Not a comment: task-0123456789abcdef0123456789abcdef
`;

/** Each is `[rule, request, response]`. */
const PLANTED = {
  "a key in a prompt": ["credential", json({ say: `Use ${KEY}` })],
  "a secret field": ["credential", {}, json({ access_token: TAIL })],
  "a query parameter": ["credential", { uri: `${API}?key=${TAIL}` }],
  "a login in a URL": ["credential", {
    uri: `https://me:${TAIL}@example.com/`,
  }],
  "a key in a header": ["credential", {}, { headers: { "x-echo": [KEY] } }],
  "base64 in a header": ["credential", {}, {
    headers: { "x-echo": [encode(KEY, "base64")] },
  }],
  "a form field": ["credential", form('name="password"', TAIL)],
  "a key split across deltas": [
    "credential",
    {},
    sse(KEY.slice(0, 5), KEY.slice(5, 20), KEY.slice(20)),
  ],
  "a key in base64": [
    "credential",
    json({ data: `\n${encode(`a ${KEY} b`, "base64")}` }),
  ],
  "a field in base64": [
    "credential",
    {},
    json({ bytes: encode(`{"api_key":"${TAIL}"}`, "base64url") }),
  ],
  "a key in hex": ["credential", {}, text(encode(KEY, "hex"))],
  "a key with escapes": [
    "credential",
    {},
    text(`to=${KEY.replaceAll("-", "%2D")}`),
  ],
  "a key in protobuf": ["credential", binary([0xff, 0x32, 0x41], KEY, [0x80])],
  "a key in UTF-16": [
    "credential",
    {},
    binary(Buffer.from(`\ufeff${KEY} `, "utf16le")),
  ],
  "a key in unlabelled gzip": ["credential", {}, binary(zlib.gzipSync(KEY))],
  "a key in damaged gzip": [
    "credential",
    {},
    binary([0x1f, 0x8b, 0, 0, 0], KEY),
  ],
  "a key in gzip in gzip, uncompressed": [
    "credential",
    {},
    binary(
      zlib.gzipSync(Buffer.from([0x1f, 0x8b, ...Buffer.from(KEY), 0xff]), {
        level: 0,
      }),
    ),
  ],
  "a key in a stream that was cut": [
    "credential",
    {},
    text(`data: {"a":"${KEY}","password":"cut`),
  ],
  "a key in Brotli": ["credential", {}, {
    headers: { "content-encoding": ["br"] },
    ...binary(zlib.brotliCompressSync(`${KEY} `.repeat(9))),
  }],
  "a key in an AWS frame": [
    "credential",
    {},
    binary(
      encodeFrame({ event: "chunk", data: JSON.stringify({ text: KEY }) }),
    ),
  ],
  "a key in a failure": ["credential", {}, {
    failure: { during: "request", name: "Error", message: KEY },
  }],
  "an unknown key's URL": ["credential", {}, { url: `${API}?token=${TAIL}` }],
  "an unknown key's field": ["credential", {
    meta: [{ password: [TAIL, ""] }, 1],
  }],
  "a sent credential": ["sensitive-header", {
    headers: { Authorization: [`Token ${TAIL}`] },
  }],
  "a cookie": ["sensitive-header", {}, {
    headers: { "Set-Cookie": [`id=${TAIL}`] },
  }],
  "a request header": ["request-header", { headers: { "user-agent": ["me"] } }],
  "a Bedrock region": ["private-host", {
    uri: "https://bedrock-runtime.eu-west-1.amazonaws.com/",
  }],
  "an Azure host": [
    "private-host",
    {},
    text("See https://acme.openai.azure.com/x"),
  ],
  "an upload": ["upload", form('name="file"; filename="a.txt"', TAIL)],
};

for (const [name, [rule, request, response]] of Object.entries(PLANTED)) {
  Deno.test(`audit finds and fixes ${name}`, async () => {
    using tape = scratch();
    tape.holding([request, response]);
    const before = tape.read();
    const report = await auditCassettes(tape.dir);
    assert.deepEqual([...new Set(rules(report))], [rule]);
    assert.ok(!JSON.stringify(report).includes(TAIL.slice(4, 12)));
    assert.equal(tape.read(), before);
    assert.deepEqual(
      rules(await auditCassettes(tape.dir, { disableRules: [rule] })),
      [],
    );

    const { findings, fixed } = await auditCassettes(tape.dir, { fix: true });
    assert.deepEqual([findings, fixed], [[], report.findings]);
    for (const left of [TAIL, encode(TAIL, "hex")]) {
      assert.ok(!tape.read().includes(left));
    }
  });
}

Deno.test("audit finds a key in a header whose own rule is off", async () => {
  for (const token of [KEY, TAIL]) {
    using tape = scratch();
    tape.holding([{ headers: { Authorization: [`Bearer ${token}`] } }]);
    const disableRules = ["sensitive-header"];
    const report = await auditCassettes(tape.dir, { disableRules });
    assert.deepEqual(rules(report), ["credential"]);
  }
});

Deno.test("a stand-in where a URL has its key is no credential", async () => {
  using tape = scratch();
  const audit = async (key) => {
    tape.holding([{ uri: `${API}?api_key=${key}` }]);
    return rules(await auditCassettes(tape.dir));
  };
  for (const key of ["YOUR_API_KEY", "%3Ckey%3E", "REDACTED"]) {
    assert.deepEqual(await audit(key), [], key);
  }
  assert.deepEqual(await audit(TAIL), ["credential"]);
});

Deno.test("a clean hand-written cassette passes, however it was saved", async () => {
  using tape = scratch("Tape.YML");
  for (
    const saved of [
      CLEAN,
      `\ufeff${CLEAN.replaceAll("\n", "\r\n")}\r\n`,
      Buffer.from(`\ufeff${CLEAN}`, "utf16le"),
    ]
  ) {
    tape.write(saved);
    assert.deepEqual(
      await auditCassettes(pathToFileURL(tape.dir), { fix: true }),
      { files: 1, findings: [], fixed: [], warnings: [] },
    );
    assert.deepEqual(fs.readFileSync(tape.path), Buffer.from(saved));
  }
});

Deno.test("what the recorder writes passes, and its fix still replays", async () => {
  using tape = scratch();
  const ask = (fetch) =>
    post(fetch, { file: encode(`key: ${KEY}`, "base64") }).then((r) =>
      r.text()
    );
  await record(tape.path, () => new Response("ok"), ask);
  assert.deepEqual(rules(await auditCassettes(tape.path)), []);
  assert.equal(await replay(tape.path, ask), "ok");

  tape.holding([json({ key: KEY }), {
    headers: { "x-id": ["7"] },
    ...text("ok"),
  }]);
  await auditCassettes(tape.path, { fix: true });
  const response = await replay(
    tape.path,
    (fetch) => post(fetch, { key: KEY }),
  );
  assert.deepEqual([response.headers.get("x-id"), await response.text()], [
    "7",
    "ok",
  ]);
});

Deno.test("findings give the secret's own line", async () => {
  using tape = scratch();
  tape.write(`interactions:
  - request:
      method: POST
      uri: ${API}
      headers:
        accept: [a]
        x-api-key: [${KEY}2]
    response:
      status: 200
      body:
        type: text
        content: |
          one
          ${KEY}
      raw: !!binary ${encode(KEY, "base64")}
# curl ${API}?api_key=${TAIL}
`);
  assert.deepEqual(places((await auditCassettes(tape.path)).findings), [
    "tape.yaml:5 request-header",
    "tape.yaml:7 sensitive-header",
    "tape.yaml:7 credential",
    "tape.yaml:14 credential",
    "tape.yaml:15 credential",
    "tape.yaml:16 credential",
  ]);
  tape.write(tape.read().replace(/#.*/, ""));
  assert.deepEqual(rules(await auditCassettes(tape.path, { fix: true })), []);
});

Deno.test("gRPC calls and WebSockets are audited and fixed", async () => {
  using tape = scratch();
  tape.write(JSON.stringify({
    grpc_interactions: [{
      request: { method: "/a/B", metadata: { cookie: ["a"] } },
      response: { status_code: 16, status_message: `Bad ${KEY}` },
      json_debug: { password: TAIL },
    }],
    ws_interactions: [{
      uri: `wss://example.com/?key=${TAIL}`,
      headers: { origin: ["a"] },
      frames: [{ direction: "send", frame_type: "text", ...text(KEY) }],
    }],
  }));
  const { findings, fixed } = await auditCassettes(tape.path, { fix: true });
  assert.deepEqual(findings, []);
  assert.deepEqual(fixed.map(({ message }) => message.split(" ")[0]), [
    "grpc_interactions[0].request.metadata.cookie",
    "grpc_interactions[0].response.status_message",
    "grpc_interactions[0].json_debug",
    "ws_interactions[0].uri",
    "ws_interactions[0].headers",
    "ws_interactions[0].frames[0].body",
  ]);
});

Deno.test("an MCP transcript is audited and fixed", async () => {
  using tape = scratch();
  const transcript = (value, headers = "") =>
    `# Synthetic.\nversion: 1\ntransport: http\n${headers}interactions:
  - request:
      method: tools/call
      message:
        type: json
        content:
          api_key: ${value}
    events: []
`;
  tape.write(transcript(TAIL, "headers: {Cookie: a}\n"));
  const { fixed } = await auditCassettes(tape.dir, { fix: true });
  assert.deepEqual(places(fixed), [
    "tape.yaml:4 sensitive-header",
    "tape.yaml:11 credential",
  ]);
  assert.equal(tape.read(), transcript('"[FILTERED]"', "headers: {}\n"));
});

Deno.test("data that a rewrite would lose is unstable, and stops a fix", async () => {
  using tape = scratch();
  const deep = JSON.parse("[".repeat(259) + "]".repeat(259));
  for (
    const response of [
      { headers: { via: [{ proxy: "a" }] } },
      { body: "one", parsed_body: { two: 2 } },
      { body: { type: "none", content: "lost" } },
      json(deep),
    ]
  ) {
    tape.holding([{ headers: { accept: ["a"] } }, response]);
    const before = tape.read();
    const report = await auditCassettes(tape.path, { fix: true });
    assert.deepEqual(rules(report), ["request-header", "unstable"]);
    assert.match(report.warnings[0], /^Cannot fix .*would lose data/);
    assert.equal(tape.read(), before);
  }
});

Deno.test("a fix leaves alone what it cannot rewrite faithfully", async () => {
  using tape = scratch();
  const request = `{"method": "GET", "uri": "${API}?key=${TAIL}"}`;
  const files = {
    "a.yaml":
      `interactions:\n- request: ${request} # Why\n  response: {status: 200}`,
    "b.yaml":
      `interactions:\n- request: ${request}\n  response: {status: {code: 200}, body: '{ "a": 1 }'}`,
    "c.toml":
      `[[interactions]]\nrequest = { method = "GET", uri = "${API}?key=${TAIL}" }\nresponse = { status = 200 }`,
    "d.json":
      `{"interactions": [{"request": ${request}, "response": {"status": 200}}]}`,
  };
  const paths = Object.entries(files).map(([name, content]) => {
    fs.writeFileSync(join(tape.dir, name), content);
    return join(tape.dir, name);
  });
  const { findings, warnings } = await auditCassettes([...paths, tape.dir], {
    fix: true,
  });
  assert.deepEqual(places(findings), [
    "a.yaml:2 credential",
    "b.yaml:2 credential",
    "c.toml:2 credential",
    "d.json:1 credential",
  ]);
  assert.deepEqual(
    warnings.map((warning) =>
      /comments|vcrpy|toml format|json format/.exec(warning)[0]
    ),
    ["comments", "vcrpy", "toml format", "json format"],
  );
  assert.deepEqual(
    paths.map((p) => fs.readFileSync(p, "utf8")),
    Object.values(files),
  );
});

Deno.test("what redaction cannot reach is still reported after a fix", async () => {
  using tape = scratch();
  tape.holding(
    [form('name="f"; filename="a"', "cut short", "")],
    [json({ data: zlib.gzipSync(KEY).toString("base64") })],
    [json({ data: encode(encode(KEY, "base64"), "hex") })],
  );
  const report = await auditCassettes(tape.path, { fix: true });
  assert.deepEqual(rules(report), ["upload", "credential", "credential"]);
  assert.deepEqual(report.fixed, []);
});

Deno.test("allowed headers and uploads pass, and survive a fix", async () => {
  using tape = scratch();
  const headers = { "Anthropic-Beta": ["x"], accept: ["y"], cookie: ["z"] };
  const upload = form('name="f"; filename="a"', "mine");
  for (
    const [options, kept] of [
      [{ allowHeaders: ["anthropic-*"], redact: { uploads: false } }, 1],
      [{ disableRules: ["request-header", "upload"] }, 2],
    ]
  ) {
    tape.holding([{ headers, ...upload }]);
    const report = await auditCassettes(tape.path, { ...options, fix: true });
    assert.deepEqual(rules(report), []);
    assert.equal(
      tape.read().match(/Anthropic-Beta|accept|cookie|mine/g).length,
      kept + 1,
    );
  }
});

Deno.test("audit looks for the secrets and names that it is given", async () => {
  using tape = scratch();
  tape.holding([json({ pin: "8841-2290" }), binary([0xff], "open sesame")]);
  assert.deepEqual(rules(await auditCassettes(tape.path)), []);
  const redact = {
    fields: ["pin"],
    secrets: ["open sesame"],
    replacement: "GONE",
  };
  const { findings, fixed } = await auditCassettes(tape.path, {
    redact,
    fix: true,
  });
  assert.deepEqual([findings.length, fixed.length], [0, 2]);
});

Deno.test("a recording older than maxAge has expired", async () => {
  using tape = scratch();
  tape.write(`${CLEAN}  recorded_at: 2026-01-01T00:00:00Z\n`);
  const clock = { now: () => Date.parse("2026-01-09") };
  const audit = (maxAge) => auditCassettes(tape.path, { maxAge, clock });
  assert.deepEqual(rules(await audit("2w")), []);
  assert.match(
    (await audit("1w")).findings[0].message,
    /2026-01-01T00:00:00Z, more than 1w ago/,
  );
});

Deno.test("bad files are reported, and the rest go on", async () => {
  using tape = scratch();
  tape.holding([{ headers: { accept: ["a"] } }]);
  const write = (name, content) => {
    fs.mkdirSync(join(tape.dir, name, ".."), { recursive: true });
    fs.writeFileSync(join(tape.dir, name), content);
  };
  write("a.yaml", `interactions:\n  - !${KEY} x\n  - ${KEY}`);
  write("b.yaml", Buffer.from([0x61, 0xff]));
  write("c.yaml", "version: 2\ntransport: stdio");
  for (
    const name of [
      "node_modules/x.yaml",
      ".cache/x.yaml",
      "x.txt",
      "x.script.yaml",
    ]
  ) write(name, "[");
  fs.symlinkSync(tape.dir, join(tape.dir, "loop"));
  const report = await auditCassettes(tape.dir, { exclude: ["*.script.yaml"] });
  assert.deepEqual(places(report.findings), [
    "a.yaml:2 unreadable",
    "a.yaml:2 credential",
    "a.yaml:3 credential",
    "b.yaml:1 unreadable",
    "c.yaml:1 unreadable",
    "tape.yaml:8 request-header",
  ]);
  assert.ok(!JSON.stringify(report).includes(TAIL));
});

Deno.test("files and a manifest's entries are held against each other", async () => {
  using tape = scratch("rehearse.manifest.yaml");
  const entry = (more) =>
    `  - {provider: openai, model: m, scenario: text, ${more}}`;
  tape.write([
    "version: 1",
    "entries:",
    entry("id: a, options: {match: {headers: [accept]}}"),
    entry("id: a, path: b.yaml, options: {match: {headers: recorded}}"),
    entry("id: c, path: B.yaml, pending: true"),
    entry("id: gone"),
  ].join("\n"));
  const folder = join(tape.dir, "cassettes");
  fs.mkdirSync(folder);
  const sending = CLEAN.replace("method:", "headers: {accept: a}, method:");
  fs.writeFileSync(join(folder, "a.yaml"), sending);
  fs.writeFileSync(join(folder, "b.yaml"), sending);
  fs.writeFileSync(join(folder, "stray.yaml"), CLEAN);
  const outside = join(tape.dir, "outside.yaml");
  fs.writeFileSync(outside, CLEAN);
  const found = async (...args) =>
    places((await auditCassettes(...args)).findings);
  const clashes = [
    "rehearse.manifest.yaml:4 duplicate",
    "rehearse.manifest.yaml:5 duplicate",
  ];
  const missing = "rehearse.manifest.yaml:6 missing";
  assert.deepEqual(await found(tape.dir), [
    "stray.yaml:1 unlisted",
    ...clashes,
    missing,
  ]);
  assert.deepEqual(await found(outside), clashes);
  assert.deepEqual(await found(outside, { manifest: tape.path }), [
    "outside.yaml:1 unlisted",
    ...clashes,
    missing,
  ]);
  assert.deepEqual(await found(tape.dir, { manifest: false }), [
    "a.yaml:3 request-header",
    "b.yaml:3 request-header",
  ]);
});

Deno.test("a manifest that is a module is found, and brings its maxAge", async () => {
  using tape = scratch();
  tape.write(`${CLEAN}  recorded_at: 2020-01-01T00:00:00Z\n`);
  const entries = ["tape", "gone"].map((id) => ({
    id,
    provider: "p",
    model: "m",
    scenario: "text",
  }));
  const manifest = {
    version: 1,
    directory: ".",
    entries,
    options: { maxAge: "4w" },
  };
  fs.writeFileSync(
    join(tape.dir, "rehearse.manifest.mjs"),
    `export default ${JSON.stringify(manifest)}`,
  );
  assert.deepEqual(places((await auditCassettes(tape.dir)).findings), [
    "rehearse.manifest.mjs:1 missing",
    "tape.yaml:1 expired",
  ]);
});

Deno.test("a fix never replaces what another writer saved meanwhile", async () => {
  using tape = scratch();
  tape.holding([{ headers: { accept: ["a"] } }]);
  const redact = { text: (text) => (text === API && tape.write(CLEAN), text) };
  const { warnings } = await auditCassettes(tape.path, { fix: true, redact });
  assert.match(warnings[0], /something else wrote it/);
  assert.equal(tape.read(), CLEAN);
});

Deno.test("among many cookies, an echo of one is found in any spelling", async () => {
  using tape = scratch();
  const cookie = (n) =>
    `${createHash("sha256").update(String(n)).digest("base64")}/+`;
  const spellings = [
    String,
    encodeURIComponent,
    (value) => encode(value, "hex").replace(/../g, "%25$&"),
    (value) => encode(value, "hex").replace(/../g, "\\u00$&"),
    (value) => value.replace(/\W/g, (sign) => `&#${sign.charCodeAt(0)};`),
    (value) => encode(value, "hex").toUpperCase(),
    (value) => [...value].join("\0"),
    ...["", "a", "ab"].map((lead) => (value) =>
      encode(lead + value, "base64url")
    ),
  ];
  const setting = (
    value,
  ) => [{}, { headers: { "set-cookie": [`id=${value}`] } }];
  tape.holding(
    ...Array.from({ length: 50 }, (_, n) => setting(cookie(n))),
    setting("short-12345"),
    [text(`a short-12345, and ${cookie(50)}`)],
    ...spellings.map((spell, n) => [text(`a ${spell(cookie(40 + n))} b`)]),
  );
  const report = await auditCassettes(tape.path, {
    disableRules: ["sensitive-header"],
  });
  assert.deepEqual(
    rules(report),
    Array(spellings.length + 1).fill("credential"),
  );
});

Deno.test("audit refuses mistakes, and fails an empty folder", async () => {
  using tape = scratch();
  assert.deepEqual((await auditCassettes(tape.dir)).findings, [{
    path: tape.dir,
    line: 1,
    rule: "empty",
    message: "there is no cassette or transcript to audit",
  }]);
  await assert.rejects(auditCassettes(tape.path), /no such file or folder/);
  for (
    const [options, message] of [
      [{ maxAge: "soon" }, /maxAge must be an age/],
      [
        { disableRules: ["secret"] },
        /disableRules\[0\] is not an allowed value/,
      ],
      [{ allowHeaders: ["authorization"] }, /Cannot store the header/],
      [{ redact: { replacement: "a b" } }, /as redact.replacement/],
      [{ prune: true }, /prune needs a usage log/],
      [{ usage: tape.dir, shards: 0 }, /shards must be/],
      [{ usage: tape.dir }, /usage log .*there is none/],
      [{ usage: tape.path }, /usage log .*there is none/],
    ]
  ) await assert.rejects(auditCassettes(tape.dir, options), message);
});

Deno.test("this project's own cassettes and transcripts pass", async () => {
  const folders = fs.globSync("**/{cassettes,transcripts}", {
    cwd: root,
    exclude: (name) => /node_modules|^dist|^coverage/.test(name),
  });
  const { files, findings } = await auditCassettes(
    folders.map((name) => root + name),
  );
  assert.ok(files > 0);
  assert.deepEqual(findings, []);
});

Deno.test("a secret is found across a WebSocket's deltas and in its close", async () => {
  using tape = scratch();
  const frames = [KEY.slice(0, 12), KEY.slice(12)].map((delta) => (
    { direction: "recv", frame_type: "text", ...json({ delta }) }
  ));
  const close = { code: 1008, reason: `{"password":"hunter2hunter2"}` };
  tape.write(
    JSON.stringify({
      ws_interactions: [{ uri: "wss://example.com/", frames, close }],
    }),
  );
  const { findings } = await auditCassettes(tape.path);
  assert.deepEqual(findings.map(({ message }) => message.split(" ")[0]), [
    "ws_interactions[0].frames",
    "ws_interactions[0].close",
  ]);
});

Deno.test("a fix never leaves a file that cannot be read", async () => {
  using tape = scratch();
  tape.holding([{ uri: `https://${KEY}.example.com/` }]);
  const report = await auditCassettes(tape.path, { fix: true });
  assert.deepEqual([rules(report), report.fixed.length], [[], 1]);
});

Deno.test("every listed file is audited, for its entry's secrets and the caller's", async () => {
  using tape = scratch();
  const entry = { provider: "a", model: "b", scenario: "c", path: "a.json" };
  fs.writeFileSync(
    join(tape.dir, "rehearse.manifest.yaml"),
    JSON.stringify({
      version: 1,
      directory: ".",
      entries: [entry],
      options: { redact: { fields: ["pin"] } },
    }),
  );
  tape.holding([json({ pin: "first-value", code: "second-value" })]);
  fs.renameSync(tape.path, join(tape.dir, "a.json"));
  const report = await auditCassettes(tape.dir, {
    redact: { fields: ["code"] },
  });
  assert.deepEqual(rules(report), ["credential", "credential"]);
});

Deno.test("a folder's JSON and links are audited, and the rest is named", async () => {
  using outside = scratch();
  using tape = scratch("a.json");
  const at = (name) => join(tape.dir, name);
  for (const file of [outside, tape]) {
    file.holding([{ uri: `https://a.example/?q=${KEY}` }, {}]);
  }
  fs.symlinkSync(outside.dir, at("shared"));
  fs.symlinkSync(tape.path, at("again.yaml"));
  fs.symlinkSync(at("nowhere"), at("broken.yaml"));
  execFileSync("mkfifo", [at("waits.yaml")]);
  const header = { name: "x-api-key", value: "opaque-4711" };
  for (
    const [name, content] of Object.entries({
      "old.har": JSON.stringify({ log: { entries: [{ headers: [header] }] } }),
      "users.json": '{"password":"opaque-4711"}',
      "nock.json": `[{"path":"/?q=${KEY}"}]`,
      "bytes.json": Buffer.from([0x61, 0xff]),
      ".hidden.yaml": "[",
    })
  ) fs.writeFileSync(at(name), content);
  const { files, findings, skipped } = await auditCassettes(tape.dir);
  assert.deepEqual(places(findings), [
    "a.json:7 credential",
    "nock.json:1 credential",
    "old.har:1 unreadable",
    "old.har:1 credential",
    "tape.yaml:7 credential",
  ]);
  assert.equal(files, 3);
  assert.deepEqual(
    skipped,
    [
      ".hidden.yaml",
      "broken.yaml",
      "bytes.json",
      "nock.json",
      "users.json",
      "waits.yaml",
    ].map(at),
  );
});

Deno.test("an ignored value is found at its own line, after interactions that have none", async () => {
  const item = `  - request:
      method: GET
      uri: https://api.example.com/
    response:
      status: 200
      body: text
`;
  using tape = scratch();
  tape.write(`interactions:\n${item.repeat(3)}      parsed_body: 1\n`);
  const { findings } = await auditCassettes(tape.path);
  assert.deepEqual(findings.map(({ line, message }) => [line, message]), [[
    19,
    "interactions[2].response.body is ignored when read, and would be lost when written",
  ]]);
});
