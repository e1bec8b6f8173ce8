// Each group's baseline is its floor: the same bytes from a function, or from
// a bare `node:http` server, that reads the request and decides nothing.
// Compare within one run: `deno bench -A bench/fake_model_bench.ts`.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fakeModel, type Fetch, type Script } from "../fakes/mod.ts";

const OPENAI = "https://api.openai.com";
const PATH = "/v1/chat/completions";
/** Requests to one model. A rate is this many, over the time that is printed. */
const BATCH = 200;

interface Workload {
  script: Script;
  init: RequestInit;
  requests: number;
}

function workload(
  { turns = 1, deltas = 8, stream = false, requests = BATCH },
): Workload {
  const messages = Array.from({ length: turns }, (_, i) => ({
    role: i % 2 === 0 ? "user" : "assistant",
    content: `How warm is it in city number ${i} today?`,
  }));
  return {
    script: [{ text: " word".repeat(deltas), repeat: true }],
    init: {
      method: "POST",
      headers: {
        authorization: "Bearer unused",
        "content-type": "application/json",
      },
      body: JSON.stringify({ model: "gpt-4o", messages, stream }),
    },
    requests,
  };
}

async function drive(
  fetch: Fetch,
  origin: string,
  { init, requests }: Workload,
): Promise<void> {
  for (let i = 0; i < requests; i++) {
    const response = await fetch(origin + PATH, init);
    if (!response.ok) throw new Error(await response.text());
    await response.arrayBuffer();
  }
}

/** What the fake sends for a workload, for a floor to repeat. */
async function sample({ script, init }: Workload) {
  await using model = fakeModel(script);
  const response = await model.fetch(OPENAI + PATH, init);
  const chunks = await Array.fromAsync(response.body!);
  return { headers: Object.fromEntries(response.headers), chunks };
}

function inProcess(name: string, group: string, load: Workload): void {
  Deno.bench(name, { group }, async () => {
    await using model = fakeModel(load.script);
    await drive(model.fetch, OPENAI, load);
  });
}

async function overLoopback(group: string, load: Workload): Promise<void> {
  const { headers, chunks } = await sample(load);
  Deno.bench("bare node:http", { group, baseline: true }, async (timer) => {
    const server = createServer((request, response) => {
      request.resume().on("end", () => {
        response.writeHead(200, headers);
        for (const chunk of chunks.slice(0, -1)) response.write(chunk);
        response.end(chunks.at(-1));
      });
    });
    await new Promise<void>((done) => server.listen(0, "127.0.0.1", done));
    const { port } = server.address() as AddressInfo;
    timer.start();
    await drive(fetch, `http://127.0.0.1:${port}`, load);
    timer.end();
    server.closeAllConnections();
    await new Promise((done) => server.close(done));
  });
  Deno.bench("fakeModel", { group }, async (timer) => {
    await using model = fakeModel(load.script);
    const { url } = await model.listen();
    timer.start();
    await drive(fetch, url, load);
    timer.end();
  });
}

const buffered = workload({});
const group = `${BATCH} buffered requests in process`;
const { headers, chunks: [body] } = await sample(buffered);
Deno.bench("new Response", { group, baseline: true }, async () => {
  const floor = () => Promise.resolve(new Response(body, { headers }));
  await drive(floor, OPENAI, buffered);
});
inProcess("fakeModel", group, buffered);
inProcess("fakeModel, with a signal", group, {
  ...buffered,
  init: { ...buffered.init, signal: new AbortController().signal },
});

await overLoopback(`${BATCH} buffered requests over loopback`, buffered);
await overLoopback(
  "2,048 deltas over loopback",
  workload({ deltas: 2048, stream: true, requests: 1 }),
);

for (const deltas of [512, 2048, 8192]) {
  const load = workload({ deltas, stream: true, requests: 1 });
  inProcess(`${deltas} deltas`, "one stream in process", load);
}
for (const turns of [101, 1001, 10001]) {
  const load = workload({ turns, requests: 1 });
  inProcess(`${turns} turns`, "one history in process", load);
}
