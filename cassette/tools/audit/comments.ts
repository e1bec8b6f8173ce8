import { yamlEvents } from "../../../internal/base/yaml/parse_yaml.ts";
import { readOwnYaml } from "../../../internal/base/yaml/read_own_yaml.ts";
import type { Span } from "../../../internal/base/spans.ts";
import type { StoredFile } from "./stored_file.ts";

/** Where a YAML file's comments are: each `#` that is outside every scalar. */
export function findComments({ text, layout }: StoredFile): Span[] {
  if (layout === "toml" || !text.includes("#") || !/(?<!\S)#/.test(text)) {
    return [];
  }
  // The writer's own style has none, and is far quicker to read.
  if (readOwnYaml(text) !== undefined) return [];
  const scalars = yamlEvents(text).filter((event) => "valueEnd" in event);
  const pattern = /(?<!\S)#.*/g;
  const comments: Span[] = [];
  let next = 0;
  for (let match; (match = pattern.exec(text)) !== null;) {
    while (scalars[next]?.valueEnd <= match.index) next++;
    if (scalars[next]?.valueStart <= match.index) {
      pattern.lastIndex = scalars[next].valueEnd;
    } else comments.push({ start: match.index, end: pattern.lastIndex });
  }
  return comments;
}

/** The comments above everything else, which a rewritten file keeps. */
export function headOf({ text }: StoredFile): string {
  const lines: string[] = [];
  for (const [line] of text.matchAll(/\S.*/g)) {
    if (!line.startsWith("#")) break;
    lines.push(`${line.trim()}\n`);
  }
  return lines.join("");
}

/** Whether rewriting a file would drop a comment. */
export function hasInnerComments(file: StoredFile): boolean {
  return findComments(file).length >= headOf(file).split("\n").length;
}
