import { readdirSync } from "node:fs";
import { test } from "node:test";
import { listenCases } from "../../support/listen_cases.js";

// The listener is internal, so the bundler decides which chunk holds it.
const folder = "./node_modules/@rehearse/kit/dist/chunks";
const chunks = await Promise.all(
  readdirSync(folder).map((file) => import(`${folder}/${file}`)),
);
const { listen } = chunks.find((chunk) => "listen" in chunk);

for (const [name, run] of listenCases(listen)) test(name, run);
