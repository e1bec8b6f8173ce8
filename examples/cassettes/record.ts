// Records the cassettes of this folder from the fake model.
import OpenAI from "openai";
import { type Fetch, openCassette } from "@rehearse/kit/cassette";
import { fakeModel, type Script } from "@rehearse/kit/fakes";
import { runAgent } from "../demo/agent.ts";

async function record(
  name: string,
  script: Script,
  run: (fetch: Fetch) => Promise<unknown>,
): Promise<void> {
  const path = new URL(`${name}.yaml`, import.meta.url);
  // Keys that Rehearse does not know are kept when it records over a file.
  Deno.writeTextFileSync(path, "origin: synthetic\ninteractions: []\n");
  await using model = fakeModel(script);
  await using tape = await openCassette(path, {
    mode: "all",
    fetch: model.fetch,
    stabilize: true,
  });
  await run(tape.fetch);
}

await record(
  "hello",
  ["Hello!"],
  (fetch) =>
    new OpenAI({ fetch, apiKey: "unused" }).chat.completions.create({
      model: "gpt-4o-mini",
      messages: [{ role: "user", content: "Say hello" }],
    }),
);

await record("weather", [
  { toolCalls: [{ name: "weather", input: { city: "Madrid" } }] },
  "It is 31 C in Madrid.",
], (fetch) => runAgent(fetch, "How warm is Madrid?"));
