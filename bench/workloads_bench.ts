// `deno bench -A bench/workloads_bench.ts`.
import { registerWorkloads } from "./mod.ts";
import workloads from "./workloads/mod.ts";

registerWorkloads(Deno.bench, workloads);
