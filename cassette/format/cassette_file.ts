import type { Data } from "../../internal/base/exact_json.ts";
import { writeYaml } from "../../internal/base/yaml/write_yaml.ts";
import { asYaml } from "../is_cassette.ts";
import { readCassetteText, requireCassetteText } from "./cassette_text.ts";
import { decodeDocument, isVcrpy } from "./decode_document.ts";
import type { Document } from "./document.ts";
import { encodeDocument } from "./encode_document.ts";
import { decodeForeign } from "./foreign/readers.ts";
import { readOwnCassette } from "./read_own_cassette.ts";

/** A cassette as it was found on disk. */
export interface CassetteFile {
  document: Document;
  /** Changes whenever the file is replaced. */
  version: string;
  /** Its format, if that is another recorder's, which nothing may write over. */
  foreign?: string;
}

/** Reads the cassette at a path, if there is one. */
export async function loadCassette(
  path: string,
): Promise<CassetteFile | undefined> {
  const file = readCassetteText(path);
  if (file === undefined) return undefined;
  const { document, format = file.packing } = await parseAny(file.text, path);
  return { document, version: file.version, foreign: format };
}

/** Reads a cassette that has to exist. */
export async function requireCassette(path: string): Promise<Document> {
  return await parseCassette(requireCassetteText(path).text, path);
}

/** Parses a cassette's text, in any format that is read. */
export async function parseCassette(
  text: string,
  path: string,
): Promise<Document> {
  return (await parseAny(text, path)).document;
}

async function parseAny(
  text: string,
  path: string,
): Promise<{ document: Document; format?: string }> {
  const decode = (data: Data, document = decodeDocument(data)) => (
    { document, format: isVcrpy(data) ? "vcrpy" : undefined }
  );
  const own = readOwnCassette(text, path);
  if (own !== undefined) return decode(own.sample, own.document);
  // js-yaml takes longer to load than a cassette of usual size takes to replay.
  const { parseRecorded } = await import("./parse_recorded.ts");
  return await parseRecorded(
    text,
    path,
    (data) => decodeForeign(data, path) ?? decode(data),
  );
}

/** The YAML of a document, in pieces that are to be joined. */
export function* formatCassette(document: Document): Iterable<string> {
  yield* writeYaml(encodeDocument(document));
}

/** @throws {TypeError} If recording would replace another recorder's file. */
export function refuseForeign(path: string, format: string | undefined): void {
  if (format === undefined) return;
  throw new TypeError(
    `Cannot record to "${path}": it is in the ${format} format, which is only ` +
      `read\nUse a new .yaml path, or ${howToConvert(path)}`,
  );
}

/** What makes another recorder's file one that can be recorded again. */
export function howToConvert(path: string): string {
  const out = asYaml(path);
  return `run rehearse convert --in-place "${path}" ` +
    (out === path
      ? "(its own recorder cannot read the result)"
      : `and open "${out}" instead`);
}
