/**
 * Records each agent's cassette from the fake model, so they are synthetic.
 * Run it when an upgrade changes what a framework sends:
 * `deno run -A examples/agents/record.ts`.
 */
import { openCassette } from "@rehearse/kit/cassette";
import { fakeModel } from "@rehearse/kit/fakes";
import * as ai_sdk from "./ai_sdk.ts";
import * as langgraph from "./langgraph.ts";
import * as openai_agents from "./openai_agents.ts";
import { cassetteOf, QUESTION, SCRIPT } from "./scenario.ts";
import { Shop } from "./shop.ts";

for (
  const [name, { ask }] of Object.entries({ ai_sdk, langgraph, openai_agents })
) {
  const path = cassetteOf(name);
  // Keys that Rehearse does not know are kept when it records over a file.
  Deno.writeTextFileSync(path, "origin: synthetic\ninteractions: []\n");
  await using model = fakeModel(SCRIPT);
  await using tape = await openCassette(path, {
    mode: "all",
    stabilize: true,
    fetch: model.fetch,
  });
  await ask(QUESTION, { shop: new Shop(), fetch: tape.fetch });
}
