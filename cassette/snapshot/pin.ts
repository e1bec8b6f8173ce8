import { createHash } from "node:crypto";
import { dirname } from "node:path";
import { cannotRead, requireText } from "../../internal/runtime/read_text.ts";
import { relativePath } from "../../internal/runtime/relative_path.ts";
import { toPath } from "../../internal/runtime/to_path.ts";
import { asObject, tryParseJson } from "../../internal/base/json.ts";
import { diffJson } from "../../internal/base/json_diff.ts";
import { preview } from "../../internal/base/printable.ts";
import type { SnapshotOptions } from "./options.ts";

/** What a snapshot was made from, as it is stored. */
export interface Pin {
  version: 1;
  generator?: string;
  /** Checksums, by path from the snapshot's folder. */
  sources: Record<string, string>;
  /** Of the text as it was written, which tells an edit from staleness. */
  checksum: string;
}

/** A checksum that a checkout's line ends do not change. */
export function checksum(text: string): string {
  const hash = createHash("sha256").update(text.replaceAll("\r\n", "\n"));
  return `sha256:${hash.digest("hex")}`;
}

/** The pin of a snapshot as it would be written now, if it pins anything. */
export function makePin(
  path: string,
  text: string,
  { generator, sources = [] }: SnapshotOptions,
): Pin | undefined {
  if (generator === undefined && sources.length === 0) return undefined;
  const sums = sources.map(toPath).map((source) => {
    const name = relativePath(dirname(path), source);
    return [name, checksum(requireText(source, "source").text)];
  });
  return {
    version: 1,
    generator,
    sources: Object.fromEntries(sums.sort()),
    checksum: checksum(text),
  };
}

/** Parses a stored pin. */
export function readPin(path: string, text: string): Pin {
  const pin = asObject(tryParseJson(text));
  if (pin.version === 1) return pin as unknown as Pin;
  const reason = "it is not JSON with version 1\n" +
    "Upgrade Rehearse, or write the snapshot again";
  throw new SyntaxError(cannotRead("pin", path, reason));
}

/** A line for each thing that is no longer as it was pinned. */
export function pinChanges(pinned?: Pin, now?: Pin): string[] {
  const pins = (pin?: Pin) => ({
    generator: pin?.generator,
    sources: pin?.sources ?? {},
  });
  return diffJson(pins(pinned), pins(now)).map(({ path, left, right }) =>
    `${path}: pinned ${preview(left, 40)}, now ${preview(right, 40)}`
  );
}
