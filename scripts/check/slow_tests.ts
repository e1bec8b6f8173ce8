import { root } from "../project.ts";

/**
 * The test files that take over 7 seconds on two cores, the slowest first. They
 * start dozens of programs, move 50 MB, or go through a whole corpus.
 */
export const SLOW_TESTS: readonly string[] = [
  "tests/cassette/memory_test.ts",
  "tests/ci/ci_test.ts",
  "tests/protocols/new_protocol_test.ts",
  "tests/cassette/convert_test.ts",
  "examples/agents/agents_test.ts",
  "tests/mcp/transcript_servers_test.ts",
  "tests/process_sweep/judging_test.ts",
  "tests/cassette/foreign_recordings_test.ts",
  "tests/reading/cli_test.ts",
  "tests/stores/rule_bugs_test.ts",
  "tests/cassette/script_test.ts",
  "tests/cli_test.ts",
  "tests/fidelity_test.ts",
  "tests/mcp/check_command_test.ts",
  "tests/stores/sqlite_test.ts",
  "fuzz/targets/targets_test.ts",
  "tests/cassette/long_loop_test.ts",
  "tests/provider_kit/reference_test.ts",
  "tests/mcp/real_servers_test.ts",
  "tests/cassette/corpus_test.ts",
  "tests/stores/langgraph_bugs_test.ts",
  "tests/mcp/transcript_cli_test.ts",
  "tests/mcp/validator_schema_test.ts",
  "tests/sdk_matrix_test.ts",
  "tests/cli_learn_test.ts",
  "tests/stores/memory_test.ts",
  "tests/sweep_test.ts",
  "tests/mcp/transcript_worse_test.ts",
];

/** Whether some tests of a file need the outside data. */
export function readsOutsideData(file: string): boolean {
  return Deno.readTextFileSync(root + file).includes("support/shared.ts");
}
