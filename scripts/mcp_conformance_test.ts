import assert from "node:assert/strict";
import config from "../deno.json" with { type: "json" };
import { readResults } from "./mcp_conformance/framework.ts";
import { judge } from "./mcp_conformance/judge.ts";
import { readBaseline, readUpstreams } from "./mcp_conformance/settings.ts";
import { root } from "./project.ts";

function folderOf(files) {
  const path = Deno.makeTempDirSync();
  for (const [name, text] of Object.entries(files)) {
    Deno.mkdirSync(`${path}/${name}`.replace(/[^/]*$/, ""), {
      recursive: true,
    });
    Deno.writeTextFileSync(`${path}/${name}`, text);
  }
  return {
    path,
    [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }),
  };
}

Deno.test("the upstreams file pins the reference servers that the tests run", () => {
  const { servers } = readUpstreams();
  const locked = Object.entries(
    JSON.parse(Deno.readTextFileSync(`${root}deno.lock`)).npm,
  );
  assert.deepEqual(
    servers.map((server) => server.package),
    Object.keys(config.imports).filter((name) =>
      name.startsWith("@modelcontextprotocol/server-")
    ),
  );
  for (const { package: name, version, integrity } of servers) {
    assert.equal(config.imports[name], `npm:${name}@${version}`);
    assert.equal(
      locked.find(([key]) => key.startsWith(`${name}@${version}`))[1].integrity,
      integrity,
    );
  }
});

Deno.test("an upstream that is not pinned exactly is refused", () => {
  const text = Deno.readTextFileSync(
    `${root}scripts/mcp_conformance/upstreams.yaml`,
  );
  using folder = folderOf({
    "a.yaml": text.replace("version: ", "version: ^"),
  });
  assert.throws(
    () => readUpstreams(`${folder.path}/a.yaml`),
    /line \d+: framework.version: must be exact/,
  );
});

Deno.test("only OAuth and the tasks extension are expected to fail", () => {
  for (const { leg, scenarios } of readBaseline()) {
    for (const name of scenarios) {
      assert.match(name, leg === "client" ? /^auth\// : /^tasks-/);
    }
  }
});

Deno.test("judge() finds new failures, stale entries and missing scenarios", () => {
  const scenario = (name, ...problems) => ({ name, scored: true, problems });
  const suite = {
    revision: "2025-11-25",
    leg: "client",
    scenarios: [
      scenario("good"),
      scenario("known", "x"),
      scenario("mended"),
      scenario("broken", "why"),
    ],
  };
  const baseline = [
    {
      leg: "client",
      revisions: ["2025-11-25"],
      scenarios: ["known", "mended", "misspelt"],
    },
    { leg: "server", revisions: ["2025-11-25"], scenarios: ["broken"] },
    { leg: "client", revisions: ["2026-07-28"], scenarios: ["broken"] },
  ];
  assert.deepEqual(judge(suite, baseline, 5), [
    "stale entry: mended passes",
    "new failure: broken\n    why",
    "stale entry: misspelt did not run",
    "4 scored scenarios ran, not 5",
  ]);
});

Deno.test("a warning, no success and a client that gave up each fail a scenario", () => {
  const files = {};
  for (
    const [name, status, stdout] of [
      ["a", "SUCCESS", "finished\n"],
      ["auth/b", "SUCCESS", ""],
      ["c", "WARNING", "finished\n"],
    ]
  ) {
    const folder = `${name}-2026-01-02T03-04-05-678Z`;
    files[`${folder}/checks.json`] = JSON.stringify([{ id: "check", status }]);
    files[`${folder}/stdout.txt`] = stdout;
    files[`${folder}/stderr.txt`] = "HTTP 401";
  }
  using folder = folderOf(files);
  assert.deepEqual(readResults(folder.path, "client", ["a", "c"]), [
    { name: "a", scored: true, problems: [] },
    { name: "auth/b", scored: false, problems: ["client: HTTP 401"] },
    {
      name: "c",
      scored: true,
      problems: ["check: failed", "no check succeeded"],
    },
  ]);
});
