import { test } from "node:test";
import { listenCases } from "../../support/listen_cases.js";
import { listen } from "./node_modules/@rehearse/kit/dist/runtime/listen.js";

for (const [name, run] of listenCases(listen)) test(name, run);
