/** The conversation that every agent is tested on. */
import { fileURLToPath } from "node:url";
import type { Script } from "@rehearse/kit/fakes";

export const ORDER = "A7-2";
export const QUESTION = `Please refund order ${ORDER}`;
export const ANSWER = "I refunded 12 euros.";

export const SCRIPT: Script = [
  { toolCalls: [{ name: "refund", input: { order: ORDER } }] },
  ANSWER,
];

/** An agent's cassette. It is synthetic: `record.ts` made it from the script. */
export function cassetteOf(agent: string): string {
  const file = `./cassettes/${agent}.synthetic.yaml`;
  return fileURLToPath(new URL(file, import.meta.url));
}
