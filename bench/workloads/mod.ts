/** Rehearse's own workloads, for `rehearse bench` and for `deno bench`. */
import type { Workload } from "../mod.ts";
import { AGENT_WORKLOADS } from "./agents.ts";
import { CASSETTE_WORKLOADS } from "./cassettes.ts";
import { PROTOCOL_WORKLOADS } from "./protocols.ts";

const workloads: Workload[] = [
  ...AGENT_WORKLOADS,
  ...CASSETTE_WORKLOADS,
  ...PROTOCOL_WORKLOADS,
];

export default workloads;
