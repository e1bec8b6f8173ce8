import assert from "node:assert/strict";
import { parseYaml } from "../../internal/base/yaml/parse_yaml.ts";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import zlib from "node:zlib";
import fc from "fast-check";
import { load } from "js-yaml";
import { openCassette, readCassette } from "@rehearse/kit/cassette";
import { readDataFile } from "../../internal/runtime/data_file.ts";
import { stringifyExact, toData } from "../../internal/base/exact_json.ts";
import { API, post, record, replay, scratch } from "../support/cassettes.ts";

const HAND_WRITTEN = `version: 1
interactions:
  - request:
      method: POST
      uri: ${API}
      body: { type: json, content: { city: Málaga } }
    response:
      status: 200
      body:
        type: text
        content: |
          data: one

          data: two
`;
const TOML = `[[interactions]]
recorded_at = 2026-01-01T00:00:00Z
[interactions.request]
method = "POST"
uri = "${API}"
body_type = "json"
body_content = '{"city":"Málaga"}'
[interactions.response]
status = 200
body_type = "text"
body_content = "data: one\\n\\ndata: two\\n"
`;

Deno.test("the file is Cassetter v1, with nothing of ours unless it is needed", async () => {
  using file = scratch();
  const clock = { now: () => 0, sleep: assert.fail };
  await record(
    file.path,
    () => Response.json({ n: [1, 2], no: "no", list: [{ a: [] }, ["x"]] }),
    (f) => post(f, "a\nb"),
    { clock },
  );
  assert.equal(
    file.read(),
    `version: 1
interactions:
  - request:
      method: POST
      uri: ${API}
      headers: {}
      body:
        type: text
        content: |-
          a
          b
    response:
      status: 200
      headers:
        content-type:
          - application/json
      body:
        type: json
        content:
          "n": [1, 2]
          "no": "no"
          list:
            - a: []
            - - x
    recorded_at: "1970-01-01T00:00:00Z"
`,
  );
});

Deno.test("any JSON and any text survive a recording", async () => {
  using file = scratch();
  const awkward = fc.string({
    unit: fc.constantFrom(
      ..."\n\n\r\t  \"'\\#:-|>{[&*!%@`<?,0.1ea~\0\x7f\x85\xa0\u2028\ufeff",
      "🙂",
      "---",
      "data:",
      "null",
    ),
  });
  const values = fc.sample(
    fc.oneof(
      awkward,
      fc.string({ unit: "binary" }),
      fc.jsonValue(),
      fc.dictionary(awkward, awkward),
    ),
    { seed: 1, numRuns: 3000 },
  );
  const long = "a🙂\n".repeat(60_000);
  values.push("\ud800", long, `\0${long}`, "x".repeat(5e6), {
    ["k".repeat(2000)]: { a: 1 },
    "<<": { b: 1 },
  });
  const texts = [
    ...fc.sample(awkward, { seed: 2, numRuns: 300 }),
    '{"a":1,"a":2}',
    "[".repeat(999) + "]".repeat(999),
  ];
  const run = async (fetch) => {
    assert.equal(
      await (await post(fetch, "values")).text(),
      JSON.stringify(values),
    );
    for (const [i, text] of texts.entries()) {
      assert.deepEqual(
        Buffer.from(await (await post(fetch, i)).bytes()),
        Buffer.from(text),
      );
    }
  };
  await record(file.path, async (request) => {
    const asked = await request.text();
    return asked === "values"
      ? Response.json(values)
      : new Response(texts[asked]);
  }, run);
  await replay(file.path, run);
  const [{ response }] = load(file.read()).interactions;
  assert.equal(JSON.stringify(response.body.content), JSON.stringify(values));
});

Deno.test("JSON that cannot be nested values is stored as text, and still matches", async () => {
  using file = scratch();
  for (
    const body of [
      '{"a":1,"a":2}',
      JSON.stringify(Array(200_001).fill(0)),
      "[".repeat(300) + "]".repeat(300),
    ]
  ) {
    const run = async (fetch) =>
      assert.equal(await (await post(fetch, body)).text(), body);
    await record(file.path, () => new Response(Buffer.from(body)), run);
    assert.equal(
      (await readCassette(file.path)).http[0].responseBody.type,
      "text",
    );
    await replay(file.path, run);
  }
});

Deno.test("a file as people save it reads like a clean one", async () => {
  const utf16 = Buffer.from(`\ufeff${HAND_WRITTEN}`, "utf16le");
  for (
    const [name, content] of [
      ["a.yaml", HAND_WRITTEN],
      ["a.yml", `\ufeff${HAND_WRITTEN.replaceAll("\n", "\r\n")}`],
      ["a.yaml", `\n# A note\n---\n${HAND_WRITTEN}\n\n...\n`],
      ["a.yaml", utf16],
      ["a.yaml", Buffer.from(utf16).swap16()],
      [
        "a.yaml",
        HAND_WRITTEN.replace(
          /interactions|request|json|status/g,
          (word) => word.toUpperCase(),
        ),
      ],
      [
        "a.yaml",
        HAND_WRITTEN.replace("200", '"200"').replace("POST", "post").replace(
          "1",
          "1.0",
        ),
      ],
      [
        "a.yaml",
        HAND_WRITTEN.replace(
          "method: POST",
          "<<: { method: !!python/unicode POST }",
        ).replace("200", "0xc8"),
      ],
      ["a.TOML", `\ufeff${TOML.replaceAll("\n", "\r\n")}`],
    ]
  ) {
    using file = scratch(name);
    const url = pathToFileURL(file.write(content));
    const response = await replay(
      url,
      (fetch) => post(fetch, { city: "Málaga" }),
    );
    assert.equal(await response.text(), "data: one\n\ndata: two\n\n");
  }
});

Deno.test("vcrpy's forms replay: compressed, binary, parsed and aliased", async () => {
  using file = scratch();
  const answer = '{"ok":true}';
  const zstd = Buffer.concat([
    Buffer.from("28b52ffd200b590000", "hex"),
    Buffer.from(answer),
  ]);
  for (
    const [coding, bytes] of [
      ["GZIP", zlib.gzipSync(answer)],
      ["deflate", zlib.deflateSync(answer)],
      ["deflate", zlib.deflateRawSync(answer)],
      ["br, gzip", zlib.gzipSync(zlib.brotliCompressSync(answer))],
      ["zstd", zstd],
      ["br", Buffer.from(answer)],
      ["identity", Buffer.from(answer)],
    ]
  ) {
    file.write(`interactions:
- &one
  request: { method: POST, uri: "${API}", parsed_body: { zip: 09 }, headers: { n: [1.0, null, !!binary eA==] } }
  response:
    status: { code: 200, message: OK }
    headers: { Content-Encoding: ["${coding}"], Transfer-Encoding: chunked }
    body: { string: !!binary "${bytes.toString("base64")}" }
- *one
- request: { method: POST, uri: "${API}", body: { type: mine, zip: 1 } }
  response: { status: 200, body: { string: '${answer}' } }
- request: { method: POST, uri: "${API}", body: [1] }
  response: { status: 200, body: '${answer}' }
`);
    await replay(file.path, async (fetch) => {
      for (
        const body of [{ zip: "09" }, { zip: "09" }, { type: "mine", zip: 1 }, [
          1,
        ]]
      ) {
        const response = await post(fetch, body);
        assert.deepEqual([[...response.headers], await response.text()], [[[
          "content-type",
          "application/json",
        ]], answer]);
      }
    });
    assert.deepEqual((await readCassette(file.path)).http[0].requestHeaders, {
      n: ["1.0", "x"],
    });
  }
});

const edit = (from, to) => HAND_WRITTEN.replace(from, to);
const bomb = (wrap) =>
  `a0: &a0 x\n${
    Array.from({ length: 40 }, (_, i) =>
      `a${i + 1}: &a${i + 1} ${wrap(`*a${i}`)}`).join("\n")
  }`;
const content = (type, value) =>
  edit(/\{ type.*/, `{ type: ${type}, content: ${value} }`);

for (
  const [name, text, message, extension = "yaml"] of [
    [
      "broken YAML",
      edit("    response", "   response"),
      /line 7: .*indentation/,
    ],
    ["a repeated key", `${HAND_WRITTEN}version: 1`, /line 15: duplicated/],
    [
      "an empty file",
      "",
      /line 1: the document must be a mapping, but is empty/,
    ],
    [
      "some other file",
      "name: build",
      /line 1: interactions must be a list, but is missing/,
    ],
    ["two documents", `${HAND_WRITTEN}---\na: 1`, /found several/],
    ["a list as a key", "[a]: 1", /line 1: a key must be text/],
    [
      "a newer version",
      edit("1", "2"),
      /line 1: version is 2, but this release reads version 1; upgrade/,
    ],
    [
      "interactions that are no list",
      "interactions: {a: 1}",
      /must be a list, but is a mapping/,
    ],
    [
      "a missing URL",
      edit(/ +uri.*\n/, ""),
      /line 3: interactions\[0\].request.uri must be text, but is missing/,
    ],
    [
      "a relative URL",
      edit(API, "/secret"),
      /line 5: .*an absolute URL, but is some other text$/,
    ],
    [
      "a status out of range",
      edit("200", "20"),
      /line 8: .*from 100 to 599, but is 20$/,
    ],
    ["a fractional status", edit("200", "200.5"), /a whole number/],
    ["a status of the wrong type", edit("200", "true"), /but is a boolean/],
    [
      "headers that are a list",
      edit("status", "headers: [a]\n      status"),
      /headers must be a mapping, but is a list/,
    ],
    ["a binary method", edit("POST", "!!binary eA=="), /but is binary/],
    ["bad hex", content("binary", "xyz"), /line 6: .*hexadecimal/],
    [
      "hex that reads as a number",
      content("binary", "123456"),
      /text in quotes, but is a number/,
    ],
    ["JSON with NaN", content("json", ".nan"), /JSON cannot hold NaN/],
    [
      "JSON with bytes",
      content("json", "!!binary eA=="),
      /JSON cannot hold bytes/,
    ],
    [
      "an alias bomb",
      bomb((alias) => `[${alias}, ${alias}]`),
      /line \d+: aliases expand/,
    ],
    [
      "depth built from aliases",
      bomb((alias) => "[".repeat(10) + alias + "]".repeat(10)),
      /aliases nest/,
    ],
    ["an alias in itself", "a: &a [*a]", /contains it/],
    ["an unknown alias", "a: *b", /no anchor/],
    ["deep nesting", "[".repeat(1e5), /line 1: nesting/],
    ["cut UTF-16", Buffer.from([0xff, 0xfe, 0x61]), /line 1 is not UTF-16LE/],
    [
      "a key in two cases",
      "version: 1\nVersion: 2\ninteractions: []",
      /has "version" twice/,
    ],
    ["Latin-1", Buffer.from(HAND_WRITTEN, "latin1"), /line 6 is not UTF-8/],
    [
      "damaged gzip",
      content("binary", "1f8b0800ffffffffffffffffff").replace(
        "body",
        "headers: { content-encoding: gzip }\n      body",
      ),
      /interaction 1: its body cannot be decompressed/,
    ],
    ["broken TOML", `${TOML}= secret`, /line 12: (?!.*secret)/s, "toml"],
    [
      "bad JSON in TOML",
      `\n${TOML.replace('"}', "")}`,
      /line 2: .*body_content is not valid JSON/,
      "toml",
    ],
    ["deep TOML", `${"a.".repeat(5000)}a = 1`, /nest more than/, "toml"],
  ]
) {
  Deno.test(`bad input: ${name}`, async () => {
    using file = scratch(`bad.${extension}`);
    await assert.rejects(openCassette(file.write(text)), (error) => {
      assert.ok(
        error.message.startsWith(`Cannot read cassette "${file.path}"`),
        error.message,
      );
      assert.match(error.message, message);
      return true;
    });
  });
}

Deno.test("bad input: an oversize file, a folder, and no file", async () => {
  using file = scratch();
  await assert.rejects(readCassette(file.path), /there is no such file/);
  await assert.rejects(readCassette(file.dir), /is a folder/);
  fs.truncateSync(file.write(""), 2 ** 28 + 1);
  await assert.rejects(readCassette(file.path), /the limit is 256 MiB/);
});

Deno.test("TOML reads the same with any line end", async () => {
  using file = scratch("tape.toml");
  const lines = [
    "[[interactions]]",
    `request = { method = "GET", uri = "${API}" }`,
    "[interactions.response]",
    "status = 200",
    'body_type = "text"',
    'body_content = """',
    "one",
    'two\\r"""',
  ];
  for (const end of ["\n", "\r\n", "\r"]) {
    const { http } = await readCassette(file.write(lines.join(end)));
    assert.equal(http[0].responseBody.content, "one\ntwo\r");
  }
});

Deno.test("bad input: a parse error names its usual cause", async () => {
  using file = scratch();
  for (
    const [content, cause] of [
      [`<<<<<<< HEAD\n${HAND_WRITTEN}=======\n`, /merge conflict/],
      [`\`\`\`yaml\n${HAND_WRITTEN}\`\`\`\n`, /Markdown fence/],
      [HAND_WRITTEN.replace(": 1", ":\xa01"), /no-break space/],
      [HAND_WRITTEN.replace("POST", '""'), /line 4: .* must be a method/],
    ]
  ) await assert.rejects(readCassette(file.write(content)), cause);
  assert.throws(() => readDataFile(`${file.path}.absent`), /no such file/);
});

Deno.test("bad input: a body that expands past the limit", async () => {
  using file = scratch();
  const megabyte = zlib.deflateRawSync(Buffer.alloc(2 ** 20), {
    finishFlush: zlib.constants.Z_FULL_FLUSH,
  });
  // A frame header, then blocks that each repeat one byte 128 Ki times.
  const zstd = `28b52ffd0038${"02001000".repeat(2100)}03001000`;
  for (
    const [coding, content] of [[
      "deflate",
      `${megabyte.toString("hex").repeat(257)}0300`,
    ], ["zstd", zstd]]
  ) {
    file.holding([{}, {
      headers: { "content-encoding": coding },
      body: { type: "binary", content },
    }]);
    await assert.rejects(
      openCassette(file.path),
      /interaction 1: its body cannot be decompressed: .*(?:larger|256 MiB)/,
    );
  }
});

Deno.test("gRPC calls are read in the canonical shape", async () => {
  using file = scratch();
  const call = {
    request: { method: "/a.B/C", body: { type: "binary", content: "0a" } },
    response: { status_code: 5 },
    json_debug: { n: 1 },
  };
  const { grpc } = await readCassette(
    file.write(JSON.stringify({ grpc_interactions: [call] })),
  );
  assert.deepEqual(grpc, [{
    method: "/a.B/C",
    metadata: {},
    requestBody: call.request.body,
    statusCode: 5,
    statusMessage: "OK",
    responseMetadata: {},
    responseBody: { type: "none" },
    jsonDebug: { n: 1 },
    recordedAt: "",
  }]);
});

Deno.test("a long text keeps an emoji wherever it falls, and a bigint its digits", async () => {
  using file = scratch();
  const long = `a${"😀".repeat(40_000)}`;
  await record(file.path, () => new Response(long), (fetch) => fetch(API));
  await using cassette = await openCassette(file.path, { mode: "none" });
  assert.equal(await (await cassette.fetch(API)).text(), long);
  assert.equal(stringifyExact(toData([2n ** 64n])), "[18446744073709551616]");
});

Deno.test("header names that vcrpy tagged as aiohttp's are read as text", () => {
  const tag = "!!python/object/new:multidict._multidict.istr";
  const headers = parseYaml(`? ${tag}\n- Accept\n: - text/plain\n`);
  assert.deepEqual(headers, new Map([["Accept", ["text/plain"]]]));
});

Deno.test("a file is vcrpy's if any interaction has its form of a status", async () => {
  using file = scratch();
  const item = (status) =>
    `  - request:\n      method: GET\n      uri: ${API}\n` +
    `    response:\n      status:${status}\n`;
  file.write(`interactions:\n${item(" 200")}${item("\n        code: 201")}`);
  const { http } = await readCassette(file.path);
  assert.deepEqual(http.map(({ status }) => status), [200, 201]);
  await assert.rejects(
    openCassette(file.path, { mode: "all" }),
    /in the vcrpy format/,
  );
});
