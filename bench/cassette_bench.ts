// Replay against its floor: a `Map` look-up and a new `Response`. Each request
// is stringified and each answer parsed, on both sides.
// `deno bench --no-check -A bench/cassette_bench.ts`.
import { openCassette } from "@rehearse/kit/cassette";

const URL = "https://api.openai.com/v1/chat/completions";
const HEADERS = { "content-type": "application/json" };
const TEXT = "lorem ipsum dolor sit amet ".repeat(34);
const question = (i) => ({
  model: "gpt-4o",
  messages: [{ role: "user", content: TEXT + i }],
  seed: i,
});
const answer = (i) => ({
  id: `c${i}`,
  choices: [{ index: 0, message: { role: "assistant", content: TEXT } }],
});
const post = async (fetch, body) =>
  (await fetch(URL, {
    method: "POST",
    headers: HEADERS,
    body: JSON.stringify(body),
  })).json();

const folder = Deno.makeTempDirSync();
addEventListener("unload", () => Deno.removeSync(folder, { recursive: true }));

async function recorded(size) {
  const table = new Map(
    Array.from({ length: size }, (_, i) => [i, JSON.stringify(answer(i))]),
  );
  const floor = (_, { body }) =>
    Promise.resolve(
      new Response(table.get(JSON.parse(body).seed), { headers: HEADERS }),
    );
  const path = `${folder}/${size}.yaml`;
  await using tape = await openCassette(path, { mode: "all", fetch: floor });
  for (let i = 0; i < size; i++) await post(tape.fetch, question(i));
  return { path, floor };
}

for (const size of [10, 1000, 10_000]) {
  const { path, floor } = await recorded(size);
  const tape = await openCassette(path, {
    mode: "none",
    match: { repeat: "last" },
  });
  const group = `replay one of ${size}`;
  for (
    const [name, fetch, body] of [
      ["floor", floor, question],
      ["rehearse", tape.fetch, question],
      [
        "rehearse, keys reordered",
        tape.fetch,
        (i) => ({ seed: i, ...question(i) }),
      ],
    ]
  ) {
    let turn = 0;
    Deno.bench(name, { group, baseline: name === "floor" }, async () => {
      const i = turn++ * 37 % size;
      if ((await post(fetch, body(i))).id !== `c${i}`) {
        throw new Error("Wrong answer");
      }
    });
  }
}

const { path } = await recorded(2);
Deno.bench("open, replay two, close", async () => {
  await using tape = await openCassette(path, { mode: "none" });
  for (const i of [0, 1]) await post(tape.fetch, question(i));
});
