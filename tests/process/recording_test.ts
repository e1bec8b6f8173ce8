import assert from "node:assert/strict";
import fs from "node:fs";
import { openCassette } from "@rehearse/kit/cassette";
import { json, scratch } from "../support/cassettes.ts";
import { withVariables } from "../support/variables.ts";
import { fails, passes } from "./support.ts";

const ask = (name, content, fields = "") =>
  `http=${name}:POST \${llm.url}/v1/chat/completions "authorization: Bearer unused" "content-type: application/json" <<END
{ ${fields} "model": "gpt-4o", "messages": [{ "role": "user", "content": "${content}" }] }
END`;

/** A file whose model records from a script in the same file. */
const recording = (path, modifiers, text, rest = "") => `
secret=WORD=open-sesame-1234
file=model.yaml<<END
- { text: ${text}, repeat: true }
END
model=llm:${path}:upstream=http://127.0.0.1:\${real.port}${modifiers}
model=real:model.yaml
${ask("a", "Hi $WORD")}
expect=http:a:contains=${text}
${rest}`;

Deno.test("model= records only when asked, and only from a file that passes", async () => {
  using file = scratch();
  await fails(
    recording(file.path, "", "One"),
    "REHEARSE_RECORD=all rehearse run <test file>",
  );
  await passes(recording(file.path, ":mode=once", "One"));
  const first = file.read();
  assert.match(first, /content: One/);
  assert.doesNotMatch(first, /sesame/);

  // This check comes only once the peers have been stopped.
  const late = "cmd=foreground:b:echo oops\nreject=stdout:b:contains=oops";
  await fails(recording(file.path, ":mode=all", "Two", late), "oops");
  assert.equal(file.read(), first);
  await passes(recording(file.path, ":mode=all", "Two"));
  await passes(
    `model=llm:${file.path}:ignore-path=messages\n${
      ask("a", "Hi")
    }\nexpect=http:a:contains=Two`,
  );
  await fails(
    `model=llm:${file.path}:mode=all\nexpect=model:llm:count=0`,
    "has no upstream",
  );
});

Deno.test("commands get the caller's key only for a provider that is being recorded", async () => {
  using file = scratch();
  const keys = (modifiers, expected) =>
    passes(`option=inherit-env:GROQ_API_KEY
model=llm:${file.path}:upstream=https://api.openai.com:allow-unplayed${modifiers}
cmd=foreground:env:sh -c 'echo $OPENAI_API_KEY $ANTHROPIC_API_KEY $GROQ_API_KEY'
expect=stdout:env:equals=${expected}`);
  // No request is sent in either.
  const own = { OPENAI_API_KEY: "mine", ANTHROPIC_API_KEY: "also-mine" };
  await withVariables({ ...own, GROQ_API_KEY: undefined }, async () => {
    await keys("", "unused unused unused");
    await keys(":mode=all", "mine unused unused");
  });
  assert.equal(fs.existsSync(file.path), false);
});

Deno.test("model= takes every matching option that is data, and checks it as the file is read", async () => {
  const hello = `model=llm:${Deno.cwd()}/examples/cassettes/hello.yaml`;
  await passes(
    `${hello}:match-on=method:match-on=url:repeat=last:ordered
${ask("a", "x")}\n${ask("b", "y")}\nexpect=http:b:contains=Hello`,
  );
  await assert.rejects(
    passes(`${hello}:repeat=lats\nexpect=model:llm:count=0`),
    /a\.ci:1: Cannot use repeat: .*did you mean "last"/,
  );
});

Deno.test("without its upstreams, a name still picks among the recorded hosts", async () => {
  using file = scratch();
  const at = (
    host,
    content,
  ) => [{ uri: `https://${host}/v1/a`, method: "GET" }, json(content)];
  file.holding(at("api.openai.com", "O"), at("api.groq.com/openai", "G"));
  await using tape = await openCassette(file.path);
  const { url } = await tape.listen();
  assert.equal(await (await fetch(`${url}/u/groq/v1/a`)).json(), "G");
  assert.equal(await (await fetch(`${url}/u/mine/v1/a`)).json(), "O");
});

Deno.test("a file's folders, date and ports are its cassette's variables", async () => {
  using file = scratch();
  const run = (modifiers, zone, more = "") =>
    `option=env:TZ=${zone}
file=model.yaml<<END
- { text: "Look in $TMP/a", optional: true }
END
model=llm:${file.path}:upstream=\${real.url}${modifiers}
model=real:model.yaml
cmd=foreground:facts:sh -c 'printf %s "$HOME $(date +%F)"'
capture=FACTS:stdout:facts
${ask("a", `$TMP $DIR $FACTS localhost:$PORT1${more}`)}
expect=http:a:contains=Look in $TMP/a`;
  const took =
    ":variable-pattern=TOOK=took (\\d+) ms:variable-paired=TOOK=false";
  await passes(run(":mode=once", "Etc/GMT+12", " took 5 ms"));
  await passes(run(took, "Etc/GMT-14", " took 71 ms"));
  const miss = await fails(run("", "Etc/GMT-14", " took 71 ms"), "took 71 ms");
  await fails(run(":variable=false", "CET-1CEST", " took 5 ms"), "differs");
  // The line that the miss gives works where it says.
  const [, added] = /add this to the file:\n +run_variables: \{ (.*) \}/.exec(
    miss,
  );
  file.write(
    file.read().replace("run_variables:\n", (key) => `${key}  ${added}\n`),
  );
  await passes(run("", "Etc/GMT-14", " took 71 ms"));
});
