import process from "node:process";
import { CassetteError, openCassette } from "@rehearse/kit/cassette";
import { runAgent } from "./agent.ts";

const PATH = "examples/cassettes/weather.yaml";
const OPTIONS = { mode: "none", recordCommand: "deno task examples" } as const;

console.log("1. The OpenAI SDK runs a streamed tool loop from a cassette.");
console.log(`   ${PATH} is synthetic: it was recorded from the fake model.\n`);
const tape = await openCassette(PATH, OPTIONS);
await runAgent(
  tape.fetch,
  "How warm is Madrid?",
  (text) => process.stdout.write(text),
);
await tape.close();

console.log("\n\n2. The prompt changes, and the agent swallows its error.");
console.log("   The test fails all the same:\n");
const again = await openCassette(PATH, OPTIONS);
await runAgent(again.fetch, "How cold is Madrid?").catch(() => {});
const error = await again.close().catch((error) => error);
if (!(error instanceof CassetteError)) {
  throw new Error("The change went unnoticed");
}
console.log(error.message);
