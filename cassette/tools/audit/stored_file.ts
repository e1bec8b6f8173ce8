import { decodeFile } from "../../../internal/runtime/data_file.ts";
import type { TextFile } from "../../../internal/runtime/read_text.ts";
import type { Data } from "../../../internal/base/exact_json.ts";
import { type Keys, lineFinder } from "../../../internal/base/yaml/locate.ts";
import { parseRecorded } from "../../format/parse_recorded.ts";
import { readOwnCassette } from "../../format/read_own_cassette.ts";
import { isToml } from "../../is_cassette.ts";
import { checkVersion } from "../../../internal/base/format_version.ts";
import { decodeDocument, isVcrpy } from "../../format/decode_document.ts";
import { decodeForeign } from "../../format/foreign/readers.ts";
import type { Document } from "../../format/document.ts";
import { Field } from "../../../internal/base/field.ts";
import { decodeTranscript, isTranscript } from "../../../mcp/internal.ts";
import { ignoredIn } from "./ignored_in.ts";

/** A cassette or an MCP transcript, both as it is written and as it is read. */
export interface StoredFile extends TextFile {
  path: string;
  layout: "cassetter" | "vcrpy" | "toml" | "json" | "transcript" | "foreign";
  /** Its format, if that is another recorder's, which nothing may write over. */
  foreign?: string;
  /** Turns the keys of a cassette into the file's own, where they differ. */
  ownKeys?(keys: Keys): Keys;
  /** It may lack a cassette's interactions, if `document` has all that they hold. */
  data: Data;
  /** For a transcript it has no interactions, and all of `data` as `extra`. */
  document: Document;
  /** The line of the value at `keys`, or of the nearest one around it. */
  lineOf(keys: Keys): number;
}

/** Parses a cassette or a transcript, telling them apart by their keys. */
export async function parseStored(
  path: string,
  file: TextFile,
): Promise<StoredFile> {
  const decode = (
    data: Data,
    read?: Document,
  ): Pick<StoredFile, "layout" | "document" | "foreign" | "ownKeys"> => {
    const other = decodeForeign(data, path);
    if (other !== undefined) {
      const { format: foreign, document, ownKeys } = other;
      return { layout: "foreign", foreign, document, ownKeys };
    }
    const root = new Field(data);
    if (isTranscript(data)) {
      checkVersion(root);
      root.get("interactions").items();
      const document = { http: [], grpc: [], ws: [], extra: root.map() };
      return { layout: "transcript", document };
    }
    const document = read ?? decodeDocument(data);
    if (isToml(path)) return { layout: "toml", document };
    if (isVcrpy(data)) return { layout: "vcrpy", foreign: "vcrpy", document };
    return { layout: /\.json$/i.test(path) ? "json" : "cassetter", document };
  };
  const store = (data: Data, lineOf: StoredFile["lineOf"], read?: Document) => (
    {
      ...file,
      foreign: file.packing,
      ...decode(data, read),
      path,
      data,
      lineOf,
    }
  );
  const own = readOwnCassette(
    file.text,
    path,
    (item) => ignoredIn(item).length > 0,
  );
  return own === undefined || isTranscript(own.sample)
    ? await parseRecorded(file.text, path, store)
    : store(own.sample, lineFinder(file.text), own.document);
}

/** Refuses a transcript that could not be replayed. Redacting one asks for less. */
export function checkTranscript(
  { layout, data, path, lineOf }: StoredFile,
): void {
  if (layout !== "transcript") return;
  decodeFile(data, decodeTranscript, { path, noun: "cassette", lineOf });
}
