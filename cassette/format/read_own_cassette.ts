import type { Data } from "../../internal/base/exact_json.ts";
import { Field } from "../../internal/base/field.ts";
import { readOwnYaml } from "../../internal/base/yaml/read_own_yaml.ts";
import { isToml } from "../is_cassette.ts";
import {
  decodeDocument,
  decodeInteraction,
  hasVcrpyStatus,
} from "./decode_document.ts";
import type { Document, Interaction } from "./document.ts";
import { decodeForeign } from "./foreign/readers.ts";
import { Unfolder } from "./repeats.ts";

/** A cassette that was read an interaction at a time. */
export interface OwnCassette {
  document: Document;
  /** The file's data, with only the interactions that tell its format. */
  sample: Data;
}

/**
 * Reads a cassette in the writer's own style. Each interaction is decoded as
 * soon as it is parsed, since the data of them all takes five times the file.
 *
 * It gives `undefined` for any other file and for a faulty one, which
 * `parseRecorded` reads or refuses.
 *
 * @param isUnusual Picks more interactions that make it give `undefined`.
 */
export function readOwnCassette(
  text: string,
  path: string,
  isUnusual?: (interaction: Field) => boolean,
): OwnCassette | undefined {
  if (isToml(path)) return undefined;
  const unfolder = new Unfolder();
  let http: Interaction[] | undefined;
  const keeps = (item: Data) => {
    const field = new Field(item);
    if (isUnusual?.(new Field(item))) throw new Error("Not for this reader");
    const count = (http ??= []).push(decodeInteraction(field, unfolder));
    return count === 1 || hasVcrpyStatus(field);
  };
  const sample = readOwnYaml(text, { key: "interactions", keeps });
  try {
    if (sample === undefined || decodeForeign(sample, path)) return undefined;
    return { document: decodeDocument(sample, http), sample };
  } catch {
    return undefined;
  }
}
