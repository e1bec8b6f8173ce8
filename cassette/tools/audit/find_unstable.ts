import { parseExact } from "../../../internal/base/exact_json.ts";
import { MAX_DEPTH } from "../../../internal/base/json.ts";
import { type Body, MAX_NESTED_VALUES } from "../../format/body.ts";
import { valuesIn } from "../../format/repeats.ts";
import { SharedBody } from "../../format/shared_body.ts";
import { Field } from "../../../internal/base/field.ts";
import type { PendingFinding } from "./finding.ts";
import { ignoredIn } from "./ignored_in.ts";
import type { StoredFile } from "./stored_file.ts";

/**
 * Finds data that would not survive being read and written again. Layout is no
 * part of that, so a file may be typed in any style.
 */
export function findUnstable(file: StoredFile): PendingFinding[] {
  if (file.layout === "transcript") return [];
  const { document } = file;
  const pending = findIgnored(file);
  for (const [i, interaction] of document.http.entries()) {
    for (const side of ["request", "response"] as const) {
      if (isStable(interaction[side].body)) continue;
      pending.push({
        rule: "unstable",
        keys: ["interactions", i, side, "body"],
        problem: "reads differently once it has been written",
      });
    }
  }
  return pending;
}

/** Finds the values that a reader passes over. */
export function findIgnored({ data, layout }: StoredFile): PendingFinding[] {
  if (layout === "transcript" || layout === "foreign") return [];
  return new Field(data).get("interactions").items().flatMap((item, i) =>
    ignoredIn(item).map((keys): PendingFinding => ({
      rule: "unstable",
      keys: ["interactions", i, ...keys],
      problem: "is ignored when read, and would be lost when written",
    }))
  );
}

/** Text and bytes are written exactly, but JSON past its limits becomes text. */
function isStable(body: Body): boolean {
  if (body.type !== "json") return true;
  if (body instanceof SharedBody) {
    const { outline, lists } = body;
    let left = MAX_NESTED_VALUES;
    for (const items of lists.values()) {
      for (const item of items) left -= valuesIn(item);
    }
    return parseExact(outline, left) !== undefined;
  }
  return body.text.length <= MAX_DEPTH ||
    parseExact(body.text, MAX_NESTED_VALUES) !== undefined;
}
