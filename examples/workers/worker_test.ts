import { workerContract } from "@rehearse/kit/tck";
import { harness } from "./harness.ts";

for (const { name, run } of workerContract(harness)) Deno.test(name, run);
