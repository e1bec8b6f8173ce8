// What agents' tools really print: every secret goes, and nothing else does.
// Each secret is made up as the test runs, so that none stands in this file.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { generateKeyPairSync } from "node:crypto";
import { auditCassettes, readCassette } from "@rehearse/kit/cassette";
import { expectCalls, fakeModel } from "@rehearse/kit/fakes";
import { seededRandom } from "../../internal/base/random.ts";
import { maskText } from "../../internal/secrets/mod.ts";
import {
  API,
  post,
  record,
  replay,
  scratch,
  SSE,
} from "../support/cassettes.ts";

const HEX = "0123456789abcdef";
const UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const MIXED = `${UPPER}abcdefghijklmnopqrstuvwxyz`;

const NAMES = [
  "password",
  "DB_PASSWORD",
  "PGPASSWORD",
  "MYSQL_PWD",
  "api_key",
  "apiKey",
  "AZURE_OPENAI_API_KEY",
  "aws_secret_access_key",
  "SecretAccessKey",
  "GITHUB_TOKEN",
  "token",
  "secret",
  "client_secret",
  "refreshToken",
  "SECRET_KEY_BASE",
  "access_key",
  "x-api-key",
  "spring.datasource.password",
  "MAPS_KEY",
  "API_KEY_OPENAI",
];
const NAMED = [
  (n, s) => `${n}=${s}`,
  (n, s) => `HOME=/root\n${n}=${s}\nLANG=C`,
  (n, s) => `export ${n}="${s}"`,
  (n, s) => `docker run -e ${n}='${s}' app`,
  (n, s) => `[default]\r\n${n} = ${s}\r\n`,
  (n, s) => `db:\n  ${n}: ${s} # rotate\n`,
  (n, s) => `db:\n  ${n}: "${s}"`,
  (n, s) => `db:\n  ${n}: >-\n    ${s}\n`,
  (n, s) => `    12\t${n}=${s}\n    13\t`,
  (n, s) => `-${n}=old\n+${n}=${s}\n`,
  (n, s) => `<${n}>${s}</${n}>`,
  (n, s) => `<add key="${n}" value="${s}"/>`,
  (n, s) => `<server ${n}="${s}">`,
  (n, s) => `{'${n}': '${s}', 'a': 1}`,
  (n, s) => `os.environ["${n}"] = "${s}"`,
  (n, s) => `connect(host="db", ${n}="${s}")`,
  (n, s) => `ENV ${n} ${s}`,
  (n, s) => `tool --${n} ${s} --fast`,
  (n, s) => `Server=db;User Id=sa;${n}=${s};Encrypt=true`,
  (n, s) => `env:\n- name: ${n}\n  value: ${s}\n`,
  (n, s) => `See https://x.example/a?b=1&${n}=${s}#top`,
  (n, s) => `curl -H "${n}: ${s}" https://x.example`,
  (n, s) => JSON.stringify({ [n]: s }, null, 2),
  (n, s) => JSON.stringify({ [n]: { value: s } }),
  (n, s) => JSON.stringify([{ name: n, value: s }]),
  (n, s) => JSON.stringify([{ value: s, key: n }]),
  (n, s) => JSON.stringify([[n, s]]),
  (n, s) =>
    JSON.stringify({ Name: `/prod/${n}`, Type: "SecureString", Value: s }),
  (n, s) => `<property><name>${n}</name><value>${s}</value></property>`,
  (n, s) => `<key>${n}</key>\n<string>${s}</string>`,
  (n, s) => `<add value="${s}" key="${n}"/>`,
  (n, s) => `${n} = """${s}"""`,
  (n, s) => `const ${n} =\n  "${s}";`,
  (n, s) => `${n} = (\n    "${s}"\n)`,
  (n, s) => `${n}: Optional[str] = "${s}"`,
  (n, s) => `${n}:\n  ${s}\nnext: 1`,
  (n, s) => `${n}:\n  - ${s}\n`,
  (n, s) => `${n}: &shared ${s}\n`,
  (n, s) => `${n}：${s}`,
  (n, s) => `\x1b[01;31m\x1b[K${n}\x1b[m\x1b[K=${s}\x1b[0m`,
  (n, s) => `{&quot;${n}&quot;:&quot;${s}&quot;}`,
  (n, s) => `'{\\'${n}\\': \\'${s}\\'}'`,
];
const PLACED = [
  (s) => `postgres://app:${s}@db.example/app`,
  (s) => `redis://:${s}@cache:6379`,
  (s) => `app:${s}@tcp(db:3306)/app`,
  (s) => `git clone https://${s}@git.example/a.git`,
  (s) => `curl -u ann:${s} https://x.example`,
  (s) => `curl -H 'Authorization: Token ${s}' https://x.example`,
  (s) => `curl -H 'Cookie: theme=dark; sid=${s}' https://x.example`,
  (s) => `mysql -u root -p${s} app`,
  (s) => `machine x.example login ann password ${s}1`,
  (s) => `//registry.example/:_authToken=${s}`,
  (s) => `https://x.example/v1/token/${s}/items`,
  (s) => `https://hooks.slack.com/services/T01/B02/${s}`,
  (s) => `100%e0%80%80 password=${s}, as CORP\\${s}`,
  (s) => `The API key is ${s}.`,
  (s) => `const key = process.env.API_KEY || "${s}";`,
  (s) => `requests.get(url, auth=("ann", "${s}"))`,
  (s) => `db.example:5432:app:ann:${s}`,
  (s) => `curl -b "session=${s}" https://x.example`,
  (s) => `AWS Secret Access Key [None]: ${s}`,
  (s) => `KEY=${s}`,
  (s) => `GITHUB_TOKEN_RO=${s}`,
  (s) => `\x1b[32mghp_${s}\x1b[0m`,
  (s) => JSON.stringify({ api_keys: { region: "eu", search: `Z${s}` } }),
  (s) => `secrets:\n  region: eu\n  search: Z${s}\n`,
];
const SHAPED = [
  ["sk-proj-", MIXED, 48],
  ["sk-ant-api03-", MIXED, 90],
  ["AIza", MIXED, 35],
  ["AKIA", UPPER, 16],
  ["bedrock-api-key-", MIXED, 64],
  ["ghp_", MIXED, 36],
  ["glpat-1", MIXED, 20],
  ["xoxb-", MIXED, 40],
  ["sk_live_", MIXED, 24],
  ["npm_1", MIXED, 35],
  ["dapi", HEX, 32],
  ["lsv2_pt_1", HEX, 40],
  ["hf_", MIXED, 34],
];
const QUERIES = [
  "?appid=",
  "?access_key=",
  "?tavilyApiKey=",
  "?a=1&token=",
  "?key=",
  "?auth=",
  "?subscription-key=",
  "?code=",
  "?user[password]=",
  "/bot123456789:",
  "/apikey/",
];

/** How a tool's output travels. */
const CARRIERS = {
  text: (text) => [text, new Response("ok")],
  result: (
    content,
  ) => [{ messages: [{ role: "tool", content }] }, new Response("ok")],
  nested: (
    stdout,
  ) => [{ content: JSON.stringify({ stdout }) }, new Response("ok")],
  reply: (text) => [{}, Response.json({ text })],
  stream: (text) => [
    {},
    new Response(
      text.match(/[^]{1,7}/g).map((delta) =>
        `data: ${JSON.stringify({ delta })}\n\n`
      ).join(""),
      { headers: SSE },
    ),
  ],
};

/** Records texts, each on a carrier. Gives all that is stored, with deltas joined. */
async function store(file, cases, options) {
  const exchanges = cases.map(({ text, carrier }) => CARRIERS[carrier](text));
  const agent = async (fetch) => {
    for (const [i, [body]] of exchanges.entries()) {
      await (await post(fetch, body, {}, `${API}/${i}${cases[i].query ?? ""}`))
        .text();
    }
  };
  let next = 0;
  await record(file.path, () => exchanges[next++][1], agent, options);
  await replay(file.path, agent, options);
  return (await readCassette(file.path)).http.map((
    { uri, requestBody, responseBody },
  ) =>
    JSON.stringify([uri, requestBody.content, responseBody.content])
      .replaceAll('\\"}\\n\\ndata: {\\"delta\\":\\"', "")
  );
}

function plant(seed) {
  const random = seededRandom(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const word = (alphabet, length) =>
    Array.from({ length }, () => pick(alphabet)).join("");
  const token = () =>
    pick([() => word(MIXED, 32), () => word(MIXED, 40), () => word(HEX, 32)])();
  const made = (secret, form) => ({
    secret,
    text: form(secret),
    carrier: pick(Object.keys(CARRIERS)),
  });
  return [
    ...NAMED.flatMap((form) =>
      [1, 2, 3].map(() => made(token(), (s) => form(pick(NAMES), s)))
    ),
    ...PLACED.map((form) => made(token(), form)),
    ...SHAPED.map(([prefix, alphabet, length]) =>
      made(word(alphabet, length), (s) => `Use ${prefix}${s} now`)
    ),
    ...QUERIES.map((start) => {
      const secret = word(MIXED, 32);
      return { secret, text: "Hi", carrier: "text", query: start + secret };
    }),
    ...[
      "PASSWORD=%s\n",
      "password: %s\n",
      '{"password":"%s"}',
      "password = '%s'",
    ].map((form) =>
      made(
        `${word(MIXED, 3)}7${pick("!@#%^*-_")}${word(MIXED, 4)}`,
        (s) => form.replace("%s", s),
      )
    ),
  ];
}

Deno.test("no planted secret survives in a cassette or a message", async () => {
  const survivors = [];
  for (
    let seed = 1;
    seed <= 4;
    seed++
  ) {
    using file = scratch();
    const cases = plant(seed);
    const stored = await store(file, cases);
    for (const [i, { secret, text, carrier, query }] of cases.entries()) {
      const kept = stored[i] + maskText(query ? API + query : text);
      if (
        kept.includes(secret.slice(-8)) || kept.includes(secret.slice(0, 8))
      ) {
        survivors.push(`seed ${seed}, ${carrier}: ${query ?? text}`);
      }
    }
    assert.deepEqual(
      (await auditCassettes(file.path)).findings,
      [],
      `seed ${seed}`,
    );
  }
  assert.deepEqual(survivors, []);
});

Deno.test("audit finds each planted secret, and fixes it", async () => {
  using file = scratch();
  const cases = plant(99);
  file.holding(...cases.map(({ text, query = "" }) => [
    {
      method: "POST",
      uri: API + query,
      body: { type: "json", content: { text } },
    },
    {},
  ]));
  const { fixed, findings } = await auditCassettes(file.path, { fix: true });
  const found = new Set(
    fixed.map(({ message }) => /^interactions\[(\d+)/.exec(message)?.[1]),
  );
  assert.deepEqual([cases.filter((_, i) => !found.has(String(i))), findings], [
    [],
    [],
  ]);
  assert.deepEqual(
    cases.filter(({ secret }) => file.read().includes(secret)),
    [],
  );
});

Deno.test("a password that a person chose is masked whole, and nothing beside it", async () => {
  using file = scratch();
  const forms = [
    ["A=1\nSMTP_PASSWORD=%s\nB=2", "abcd efgh ijkl mnop"],
    ["[db]\npassword = %s # old\n", "my dog is 12"],
    ["db:\n  password: %s\n", "correct horse battery staple"],
    ...["Password1", "Winning", "John.Smith", "[x9Kd2!a", `ab'cd"12`].map((
      password,
    ) => ["  - DB_PASSWORD=%s\n", password]),
    ["PGPASSWORD=%s psql app", "hunter2"],
    ["Server=db;Uid=sa;Pwd=%s;", "hunter2"],
    ["auth: { user: 'ann', pass: '%s' }", "hunter2"],
    ["https://x.example/?user=ann&pass=%s", "hunter2"],
    ["tool --password %s --fast", "hunter2"],
    ["define( 'DB_PASSWORD', '%s' );", "hunter22"],
    ["data:\n  password: %s\n", "cGFzcw=="],
    ["My password is %s", "Tr0ub4dor&3x"],
    ["\x1b[1mpassword\x1b[0m: \x1b[32m%s\x1b[0m", "Tr0ub4dor&3x"],
  ];
  for (const [form, password] of forms) {
    const text = form.replace("%s", password);
    await store(file, [{ text, carrier: "reply" }]);
    const [{ responseBody }] = (await readCassette(file.path)).http;
    assert.equal(responseBody.content.text, form.replace("%s", "[FILTERED]"));
  }
});

Deno.test("a file in base64 is masked inside, and stays base64", async () => {
  using file = scratch();
  const settings = (key, password) =>
    `# Settings of the service, by Zoë\nAPI_KEY=${key}\nDB_PASSWORD=${password}\n`;
  const plain = settings("q7Zk3Lm9Xw2Rt8Vb4Nc6Hd1Jf5Gs0PaY", "hunter2");
  const encoded = Buffer.from(plain).toString("base64");
  for (const content of [encoded, encoded.replace(/.{1,60}/g, "$&\n")]) {
    const agent = async (fetch) => {
      const { content } = await (await fetch(API)).json();
      const text = Buffer.from(atob(content), "latin1").toString();
      await (await post(fetch, { result: JSON.stringify({ content }), text }))
        .text();
      await (await post(fetch, { own: `data:text/plain;base64,${encoded}` }))
        .text();
      return text;
    };
    await record(file.path, () => Response.json({ content }), agent);
    assert.equal(
      await replay(file.path, agent),
      settings("[FILTERED]", "[FILTERED]"),
    );
    assert.ok(!file.read().includes(encoded.slice(-16)));
    assert.deepEqual((await auditCassettes(file.path)).findings, []);

    file.holding([{}, { body: { type: "json", content: { content } } }]);
    const { fixed, findings } = await auditCassettes(file.path, { fix: true });
    assert.deepEqual([fixed[0].rule, findings], ["credential", []]);
  }
});

Deno.test("no line of a private key survives, however a tool prints it", async () => {
  using file = scratch();
  const [ec, rsa] = [
    generateKeyPairSync("ec", { namedCurve: "P-256" }),
    generateKeyPairSync("rsa", { modulusLength: 1024 }),
  ].map(({ privateKey }) => privateKey);
  const pem = rsa.export({ type: "pkcs1", format: "pem" });
  const forms = [
    pem,
    pem.replaceAll("\n", "\r\n"),
    pem.replace(/^/gm, "    17\t"),
    pem.replace(/^/gm, "+  "),
    pem.slice(0, 200),
    JSON.stringify({ data: pem }).replaceAll("/", "\\/"),
    `KEY="${pem.replaceAll("\n", "\\n")}"`,
  ];
  const encoded = Buffer.from(pem).toString("base64");
  const jwk = ec.export({ format: "jwk" });
  const parts = [
    ...pem.split("\n").slice(1, -2).flatMap((line) =>
      line.match(/\w{12}/g) ?? []
    ),
    encoded.slice(80, 100),
    jwk.d,
  ];
  for (const text of [...forms, `tls.crt: ${encoded}`, JSON.stringify(jwk)]) {
    const cases = Object.keys(CARRIERS).map((carrier) => ({ text, carrier }));
    const stored = (await store(file, cases)).join();
    assert.deepEqual(
      parts.filter((part) => stored.includes(part)),
      [],
      text.slice(0, 60),
    );
  }
});

const ORDINARY = [
  'password = request.form["password"]',
  "api_key = os.environ.get('OPENAI_API_KEY')",
  "const apiKey = process.env.OPENAI_API_KEY;",
  "const apiKey = headers?.['x-api-key'];",
  "const privateKey = createPrivateKey({\n  key });",
  "const secret = this.#secretProvider?.();",
  'user, password = auth.split(":", 1)\nprint("a\\\\b")',
  "let hasApiKey = !isBearerToken;",
  "exports.getApiKeyCache = getApiKeyCache;",
  "credential: X509Credential | undefined;",
  "def login(user: str, password: str) -> Token:",
  'def sign(private_key: "_RSAPrivateKey"): pass',
  "a={username:K,password:X}),zr(i)",
  'type = hidden ? "password" : "text"',
  "client = Client(api_key=api_key, token=token)",
  "password: ${{ secrets.DB_PASSWORD }}\nAPI_KEY=$API_KEY\nTOKEN=$(cat token.txt)",
  'export ANTHROPIC_AUTH_TOKEN="sk-acme-YOUR_KEY"',
  "Password: required. Reset your password: click the link.",
  "Create an API key: https://x.example/keys?team=a1",
  "key: a8F3kQ9zX2mB7vL4\npassword: 12\npassword: my_password",
  "login(password=old_password)\nx.password = !(a && b)",
  'AUTH = re.compile(r"auth=(.*)")\npassword = tools.ask(r"a b',
  "https://x.example/?author=ann&keyword=a",
  "int get_password (struct_Qz7xKv2Bn data);",
  'OLD_AUTH = re2.compile(r"a")\nnext',
  "https://x.example/?max_tokens=5&tokenizer=a&key=b",
  'OLD_AUTH = re.compile(r"auth=(.*)", re.I)\nEOL = "\\r\\n"',
  "FLAG_NULL_PASSWORD = 1<<8,",
  "PWD=/srv/app2/current\nTOKENIZERS_PARALLELISM=false\nMAX_TOKENS=4096",
  '{"key":"temperature","token":"Hello","max_tokens":100,"api_key":3}',
  '{"key":"3f2b8c1e-7a4d-4e9b-8c21-5d6f7a8b9c0d"}',
  '{"key":"9fceb02d0ae598e95dc970b74767f19372d61af8"}',
  '{"key":"5f4dcc3b5aa765d61d8327deb882cf99"}',
  '{"token":"0x6b175474e89094c44da98b954eedeac495271d0f"}',
  '{"key":"uploads/2026/a8F3kQ9zX2mB7vL4.png"}',
  '{"next_page_token":"CiAKGjBpNDd2Nmp2Zml2cXRwYjBpOXA"}',
  '{"public_key":"q7Zk3Lm9Xw2Rt8Vb4Nc6Hd1Jf5Gs0PaY"}',
  '{"password_hash":"5f4dcc3b5aa765d61d8327deb882cf99"}',
  '{"logprob":-0.03,"token":"abcdefghijklmnopqrstuvwxyz"}',
  '{"password":{"type":"string","description":"The password of the account"}}',
  "iVBORw0KGgo+A9/pw/Lfnf8YtHW6gvAYQikyLuILEbVxhtwU7/key/q7Zk3Lm9Xw2Rt8Vb4Nc6Hd1Jf5Gs/A==",
  "https://x.example/keys/q7Zk3Lm9Xw2Rt8Vb4Nc6Hd1Jf5Gs?key=name&token=2",
  '{"registry-auth-token":"^5.0.1","generate-password":"1.7.1"}',
  "--- PASS: TestLogin2 (0.00s)\nPWD=/work2/app\n",
  "src/password.ts:12:export const a = 1\n/etc/passwd:root:x:0:0:root",
  '{"forgotPassword":"Forgot?","password":"Password","work_authorization":"H-1B"}',
  '{"errors":{"password":["This field is required."]},"api_key":"not set"}',
  '{"Authorization": "Basic {0}".format(login)}',
  "user: ann\npassword: changed\n",
  "input.password:hover{color:red}",
  "docker run mysql -p3306:3306 && curl x.example && docker run -u 1000:1000 app",
  "docker://node:20@sha256:5f4dcc3b5aa765d61d8327deb882cf99",
  "password = old if same else new\npassword: must be at least eight\n",
  "API_KEY=api_key\nDB_PASSWORD=settings.db.password\nPASSWORD=<fill in>\n",
  '{"credentials":{"client_id":"q7Zk3Lm9Xw2Rt8Vb4Nc6Hd1Jf5Gs"}}',
  "-----BEGIN PUBLIC KEY-----\nMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEq7Zk3Lm9Xw2Rt8Vb4Nc6Hd1Jf5Gs\n",
];

Deno.test("source code, prose, hashes and ids are stored as they came", async () => {
  using file = scratch();
  const cases = ORDINARY.flatMap((text) =>
    Object.keys(CARRIERS).map((carrier) => ({ text, carrier }))
  );
  const stored = await store(file, cases);
  assert.deepEqual(stored.filter((text) => text.includes("FILTERED")), []);
});

/** A store that answers with the query that it was asked. */
const echoQuery = (request) =>
  Response.json(new URL(request.url ?? request).search);
const ask = (...queries) => async (fetch) => {
  const answers = [];
  for (const query of queries) {
    answers.push(await (await fetch(API + query)).json());
  }
  return answers;
};

Deno.test("an ordinary key or token is matched, and a masked one takes any value", async () => {
  using file = scratch();
  const options = { fetch: (url) => Promise.resolve(echoQuery(url)) };
  const [a, b] = ["?key=a", "?token=page-2"];
  await record(
    file.path,
    undefined,
    ask(a, "?key=b", b, "?key=q7Zk3Lm9Xw2Rt8Vb4Nc6Hd1J"),
    options,
  );
  assert.deepEqual(
    await replay(file.path, ask("?key=b", b, a, "?key=any/thing")),
    ["?key=b", b, a, "?key=[FILTERED]"],
  );
  await assert.rejects(replay(file.path, ask("?token=page-3")), /URL differs/);
});

Deno.test("a key that looks like an id is a credential where it is used as one", async () => {
  using file = scratch();
  const options = { fetch: (url) => Promise.resolve(echoQuery(url)) };
  const [id, other] = [crypto.randomUUID(), crypto.randomUUID()];
  const run = (...keys) => ask(...keys.map((key, i) => `?q=${i}&key=${key}`));
  const quiet = (error) => !error.message.includes(id);
  await assert.rejects(replay(file.path, run(id)), quiet);
  assert.doesNotMatch(maskText(`${API}?key=${id}`), new RegExp(id));

  await record(file.path, undefined, run(id, id), options);
  assert.ok(!file.read().includes(id));
  await replay(file.path, run("unused", other));
  await assert.rejects(replay(file.path, run(id, id, id)), quiet);

  const told = async (fetch) => {
    await (await post(fetch, { prompt: `Look up ${id}` })).text();
    await run(id)(fetch);
  };
  const allowed = { redact: { allow: ["key"] } };
  for (const [agent, more] of [[run(id, other)], [told], [run(id), allowed]]) {
    await record(file.path, undefined, agent, { ...options, ...more });
    assert.doesNotMatch(file.read(), /FILTERED/);
  }
});

Deno.test("a file that masks more than is masked today still replays", async () => {
  using file = scratch();
  const json = (content) => ({ type: "json", content });
  file.holding([{
    method: "POST",
    uri: `${API}?key=[FILTERED]`,
    body: json({
      "[FILTERED]": 0,
      password_hash: ["[FILTERED]", "[FILTERED]"],
      call: '{"api_key":"[FILTERED]"}',
    }),
  }, {}]);
  const send = (more) => (fetch) =>
    post(
      fetch,
      {
        temperature: 0,
        password_hash: ['a "b" c', "d e"],
        call: '{"api_key":"The key of the account"}',
        ...more,
      },
      {},
      `${API}?key=temperature`,
    );
  await replay(file.path, send());
  await assert.rejects(replay(file.path, send({ q: "more" })), /differs/);
});

Deno.test("a file that still holds secrets plays each entry once, and shows none", async () => {
  using file = scratch();
  file.holding(...["one", "two", "two"].map((word, n) => [
    { body: { type: "json", content: { password: `old-${word}` } } },
    { body: { type: "json", content: n } },
  ]));
  const answers = [];
  const agent = async (fetch) => {
    for (const password of ["old-two", "new", "old-one", { other: 1 }]) {
      answers.push(await (await post(fetch, { password })).json());
    }
  };
  await assert.rejects(
    replay(file.path, agent),
    ({ message }) => /differs/.test(message) && !/old-/.test(message),
  );
  assert.deepEqual(answers.slice(0, 3), [1, 0, 2]);
});

Deno.test("a plain password stays in its field, and a client may pass on its mask", async () => {
  using file = scratch();
  const agent = async (fetch) => {
    const { password } = await (await fetch(API)).json();
    return (await post(fetch, { note: `Logged in with ${password}` })).json();
  };
  await record(
    file.path,
    () => Response.json({ password: "winter", season: "winter" }),
    agent,
  );
  assert.deepEqual(await replay(file.path, agent), {
    password: "[FILTERED]",
    season: "winter",
  });
});

Deno.test("the process's secret variables are masked, unless their names are allowed", async () => {
  using file = scratch();
  const variables = {
    ACME_TOKEN: "madeUp0123456789value",
    ACME_URL: "postgres://app:madeUp-4711@db/app",
    ACME_PASSWORD: "postgres",
    BOARD_KEY: "q7Zk3Lm9Xw2Rt8Vb",
  };
  const text =
    "madeUp0123456789value madeUp-4711 postgres q7Zk3Lm9Xw2Rt8Vb password=abc-123-def";
  for (const entry of Object.entries(variables)) Deno.env.set(...entry);
  try {
    const redact = { allow: ["board_key", "password"] };
    const [stored] = await store(file, [{ text, carrier: "result" }], {
      redact,
    });
    assert.match(
      stored,
      /"\[FILTERED\] \[FILTERED\] postgres q7Zk3Lm9Xw2Rt8Vb password=abc-123-def"/,
    );
    assert.doesNotMatch(maskText(text), /madeUp|q7Zk|abc/);
  } finally {
    for (const name in variables) Deno.env.delete(name);
  }
});

Deno.test("a short secret is not found in half of an escape, and a long one always is", async () => {
  using file = scratch();
  const long = "token-of-4711-ann";
  const text = `a\name CORP\\${long} password=48151623`;
  const redact = { secrets: ["name", long] };
  const cases = ["reply", "text"].map((carrier) => ({ text, carrier }));
  for (const stored of await store(file, cases, { redact })) {
    assert.match(stored, /a\\name CORP\\\\\[FILTERED\] password=\[FILTERED\]/);
  }
});

Deno.test("an allowed header is not learnt from", async () => {
  using file = scratch();
  const headers = { "x-board-key": "board-4711-a" };
  const send = async (fetch) => (await fetch(API, { headers })).json();
  const options = { redact: { allow: ["X-Board-Key"] } };
  await record(file.path, () => Response.json(headers), send, options);
  assert.deepEqual(await replay(file.path, send, options), headers);
});

Deno.test("thousands of secrets that are much alike, under thousands of names, are all found", () => {
  const secrets = Array.from(
    { length: 4200 },
    (_, i) => `Zq-${i.toString(2).padStart(13, "0")}`,
  );
  const text = secrets.map((secret, i) =>
    `DB${i}_PASSWORD=${secret}\nIt is ${secret}\n`
  );
  assert.doesNotMatch(maskText(text.join("")), /Zq/);
});

Deno.test("neverSent() and a fake's messages know what a cassette knows", async () => {
  const secret = "made/up+pass word&42";
  const key = "madeUp0123456789value";
  for (
    const spelling of [
      encodeURI(secret),
      Object.assign(new URL("postgres://app@db.example/"), { password: secret })
        .href,
      JSON.stringify(secret).replace("/", "\\/").replace("&", "\\u0026"),
      Buffer.from(secret).toString("hex"),
    ]
  ) {
    await using model = fakeModel(["ok"]);
    const messages = [{ role: "user", content: `${spelling} ${key}` }];
    const headers = { authorization: `Api-Key ${key}` };
    const url = "https://api.openai.com/v1/chat/completions";
    await (await post(
      model.fetch,
      { model: "gpt-4o", messages },
      { headers },
      url,
    )).text();
    assert.throws(
      () => expectCalls(model).neverSent(secret),
      ({ message }) =>
        /has it in/.test(message) && !/made|6d616465/.test(message),
    );
  }
});

Deno.test("a short credential is not found inside a longer word", async () => {
  using file = scratch();
  const text = "password=hunter-22 hunter-22 hunter-223";
  const [stored] = await store(file, [{ text, carrier: "reply" }]);
  assert.match(stored, /password=\[FILTERED\] \[FILTERED\] hunter-223/);
});

Deno.test("a value of eight characters is a secret under a name that only suggests one", () => {
  assert.equal(
    maskText("token=sk-a1b2c secret=a1b2c3d4 secret=a1b2c3d"),
    "token=[secret] secret=[secret] secret=a1b2c3d",
  );
});

Deno.test("a key is found by its shape after a backslash or any escape", async () => {
  using file = scratch();
  const leads = ["C:\\keys\\", "a\0", "a\b", "a\f", "a\\u003e", "a\\u0022"];
  const cases = leads.flatMap((lead) =>
    Object.keys(CARRIERS).map((carrier) => ({ lead, carrier }))
  ).flatMap(({ lead, carrier }, i) =>
    // After a backslash, the second begins like an escape.
    ["sk-proj-", "nvapi-"].map((prefix) => (
      { text: `${lead}${prefix}${MIXED.slice(20)}${i}x end`, carrier }
    ))
  );
  const stored = await store(file, cases);
  assert.deepEqual(cases.filter((_, i) => /proj-|vapi-/.test(stored[i])), []);
});

Deno.test("an escaped secret is found although a stray escape takes its start", async () => {
  using file = scratch();
  const tail = "KgsDS9rF7+/4faQ";
  const starts = { "%0": "b", "100%": "4f", "\\": "n", "\\u": "00e9" };
  const cases = Object.entries(starts).map(([stray, start]) => ({
    text: `${stray}${encodeURIComponent(start + tail + start)}`,
    carrier: Object.keys(CARRIERS)[0],
  }));
  const secrets = Object.values(starts).map((start) => start + tail + start);
  const other = { ...cases[0], text: `%41 z${tail}b` };
  const stored = await store(file, [other, ...cases], { redact: { secrets } });
  assert.deepEqual(stored.map((it) => it.includes("KgsDS9")), [
    true,
    ...cases.map(() => false),
  ]);
});
