import type { CaseResult } from "@rehearse/kit/tck";
import { markdownTable } from "../markdown_table.ts";
import type { Results } from "./confirm.ts";

const MARKS = { passed: "✓", failed: "**✗**", deviated: "**✗**", skipped: "–" };

const isPolicy = ({ id }: CaseResult) => id.startsWith("policy:");

function score(results: CaseResult[]): string {
  const run = results.filter(({ status }) => status !== "skipped");
  return `${
    run.filter(({ status }) => status === "passed").length
  } of ${run.length}`;
}

/** The totals, then every case that some SDK fails. */
export function render(
  results: Results,
  describe: (sdk: string) => { version: string; protocol: string },
): string {
  const columns = Object.entries(results);
  const totals = markdownTable(
    ["SDK", "Version", "Protocol", "Correctness", "Default policy"],
    columns.map(([sdk, own]) => [
      `\`${sdk}\``,
      describe(sdk).version,
      `\`${describe(sdk).protocol}\``,
      score(own.filter((result) => !isPolicy(result))),
      score(own.filter(isPolicy)),
    ]),
  );
  const failures = (policy: boolean) => {
    const ids = columns.flatMap(([, own]) => own)
      .filter((result) =>
        result.status === "failed" && isPolicy(result) === policy
      )
      .map(({ id }) => id);
    const order = [
      ...new Set(columns.flatMap(([, own]) => own.map(({ id }) => id))),
    ];
    return markdownTable(
      ["Case", ...columns.map(([sdk]) => `\`${sdk}\``)],
      order.filter((id) => ids.includes(id)).map((id) => [
        id,
        ...columns.map(([, own]) =>
          MARKS[own.find((r) => r.id === id)?.status ?? "skipped"]
        ),
      ]),
    );
  };
  return [
    "",
    totals,
    "",
    "## Correctness cases that an SDK fails",
    "",
    failures(false),
    "",
    "## Policy cases on which an SDK differs",
    "",
    failures(true),
    "",
    "",
  ].join("\n");
}
